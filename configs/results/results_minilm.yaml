# python -m lightning_modules.run sweep --config results_minilm --out runs/results/minilm
trainer:
  enable_checkpointing: false
sweep:
  grid:
    corpus:
      sciarg_cl: {config: sciarg_cl}
      cdcp: {config: cdcp}
      sciarg_bio: {config: sciarg_bio}
      abstrct: {config: abstrct}
      echr: {config: echr}
    system:
      MiniLM: {config: cpu}
    seed_everything: [1, 2, 3]
