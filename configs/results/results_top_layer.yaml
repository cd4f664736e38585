# python -m lightning_modules.run sweep --config results_top_layer --out runs/results/top_layer
trainer:
  enable_checkpointing: false
sweep:
  grid:
    corpus:
      cdcp: {config: cdcp}
    system:
      frozen RoBERTa and a tuned layer:
        config: frozen
        trainer: {max_epochs: 5}
        model: {encoder_layers: 9, frozen_share: 0.89, learning_rate: 1.0e-4}
    seed_everything: [1, 2, 3]
