# python -m lightning_modules.run pretrain --config abstrct --config masked_lm
model:
  heads: {masked_lm: 1}
  auxiliary_heads: []
