# python -m lightning_modules.run sweep --config results_more_seeds --out runs/results/more_seeds
# With the seeds of results_heads_given, enough for three ensembles that share no member.
trainer:
  enable_checkpointing: false
model:
  heads_given: true
sweep:
  grid:
    corpus:
      abstrct: {config: abstrct}
    system:
      frozen RoBERTa, heads given: {config: frozen}
    seed_everything: [4, 5, 6, 7, 8, 9]
