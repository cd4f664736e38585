# python -m lightning_modules.run transfer --config results_sizes --out runs/results/sizes
# hua_wang_figure_4, scaled down to one source and one target.
trainer:
  enable_checkpointing: false
  max_epochs: 6
model:
  cues: false
data:
  min_batches: 30
transfer:
  stages:
    abstrct: {config: [abstrct, frozen]}
    cdcp: {config: [cdcp, frozen]}
  chains:
    - [[null, abstrct], cdcp]
  sizes: [0, 250, 500, 1700, null]  # 1,700 units are half of the training split
  seeds: [1, 2, 3]
  share_sources: true
