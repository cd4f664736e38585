# python -m lightning_modules.run pretrain --config abstrct --config perturbation
model:
  heads: {perturbation: 1}
  auxiliary_heads: []
