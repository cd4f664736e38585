# python -m lightning_modules.run sweep --config hua_wang_figure_6 --out runs/figure-6
# The source is a stage of hua_wang_table_3. For the gains, report on this folder and Figure 5's together.
model_dir: runs/table-3/seed-1/ampere
sweep:
  command: active
  grid:
    corpus:
      essays: {config: [essays, hua_wang, hua_wang_active]}
      abstrct: {config: [abstrct, hua_wang, hua_wang_active]}
      echr: {config: [echr, hua_wang, hua_wang_active]}
      cdcp: {config: [cdcp, hua_wang, hua_wang_active]}
    active.strategy:
      [random_prop, random_ctx, max_entropy, bald, coreset, novel_vocab, disc_marker, no_disc_marker]
    start: {warm: {}}
    seed_everything: [1, 2, 3, 4, 5]
