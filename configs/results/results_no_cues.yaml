# python -m lightning_modules.run sweep --config results_no_cues --out runs/results/no_cues
trainer:
  enable_checkpointing: false
model:
  cues: false
sweep:
  grid:
    corpus:
      cdcp: {config: cdcp}
      abstrct: {config: abstrct}
      echr: {config: echr}
    system:
      frozen RoBERTa, no cues: {config: frozen}
      frozen RoBERTa, no cues, heads given: {config: frozen, model: {heads_given: true}}
    seed_everything: [1, 2, 3]
