# python -m lightning_modules.run sweep --config hua_wang_figure_5 --out runs/figure-5
sweep:
  command: active
  grid:
    corpus:
      ampere: {config: [ampere, hua_wang, hua_wang_active]}
      essays: {config: [essays, hua_wang, hua_wang_active]}
      abstrct: {config: [abstrct, hua_wang, hua_wang_active]}
      echr: {config: [echr, hua_wang, hua_wang_active]}
      cdcp: {config: [cdcp, hua_wang, hua_wang_active]}
    active.strategy:
      [random_prop, random_ctx, max_entropy, bald, coreset, novel_vocab, disc_marker, no_disc_marker]
    seed_everything: [1, 2, 3, 4, 5]
