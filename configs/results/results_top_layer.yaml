# python -m lightning_modules.run sweep --config results_top_layer --out runs/results/top_layer
trainer:
  enable_checkpointing: false
model:
  cues: false
sweep:
  grid:
    corpus:
      abstrct: {config: abstrct}
      echr: {config: echr}
    system:
      frozen RoBERTa and a tuned layer, heads given:
        config: frozen
        trainer: {max_epochs: 4}
        model: {encoder_layers: 9, frozen_share: 0.89, learning_rate: 1.0e-4, heads_given: true}
    seed_everything: [1]
