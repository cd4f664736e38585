# python -m lightning_modules.run transfer --config transfer_matrix --out runs/matrix
# Every corpus that downloads, as the source of every other, with the default model. Add --config cpu or frozen.
keep_checkpoints: false
transfer:
  seeds: [1, 2, 3]
  chains:
    - [[null, abstrct, echr, cdcp], [abstrct, echr, cdcp]]
