# python -m lightning_modules.run transfer --config hua_wang_figure_4 --out runs/figure-4
keep_checkpoints: false
model:
  heads_given: true
data:
  size_unit: pairs
transfer:
  seeds: [1, 2, 3, 4, 5]
  sizes: [0, 500, 1000, 1500, 2000, 2500, 3000, 3500, 4000, 4500, 5000, null]
  stages:
    ampere: {config: [ampere, hua_wang]}
    essays: {config: [essays, hua_wang]}
    abstrct: {config: [abstrct, hua_wang]}
    echr: {config: [echr, hua_wang]}
    cdcp: {config: [cdcp, hua_wang]}
  chains:
    - [[null, ampere, essays, abstrct, echr, cdcp], [ampere, essays, abstrct, echr, cdcp]]
