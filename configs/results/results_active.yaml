# python -m lightning_modules.run sweep --config results_active --out runs/results/active
sweep:
  command: active
  grid:
    corpus:
      cdcp: {config: [cdcp, small_rounds]}
    active.strategy:
      [random_prop, random_ctx, max_entropy, bald, coreset, novel_vocab, disc_marker, no_disc_marker, reading_cost]
    seed_everything: [1, 2, 3]
