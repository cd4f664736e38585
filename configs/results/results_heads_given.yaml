# python -m lightning_modules.run sweep --config results_heads_given --out runs/results/heads_given
trainer:
  enable_checkpointing: false
model:
  heads_given: true
sweep:
  grid:
    corpus:
      cdcp: {config: cdcp}
      abstrct: {config: abstrct}
      echr: {config: echr}
    system:
      adjacent, heads given: {config: adjacent}
      frozen RoBERTa, heads given: {config: frozen}
    seed_everything: [1, 2, 3]
