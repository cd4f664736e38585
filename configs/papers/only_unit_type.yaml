# python -m lightning_modules.run fit --config sciarg_cl --config accuosto --config only_unit_type
# Accuosto et al.'s single-task setting.
model:
  heads: {unit_type: 1}
  dropout: 0.2
