# python -m lightning_modules.run sweep --config results_frozen --out runs/results/frozen
trainer:
  enable_checkpointing: false
sweep:
  grid:
    corpus:
      sciarg_cl: {config: sciarg_cl}
      sciarg_bio: {config: sciarg_bio}
      cdcp: {config: cdcp}
      abstrct: {config: abstrct}
      echr: {config: echr}
    system:
      frozen RoBERTa: {config: frozen}
    seed_everything: [1, 2, 3]
