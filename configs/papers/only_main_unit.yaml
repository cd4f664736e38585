# python -m lightning_modules.run fit --config sciarg_cl --config accuosto --config only_main_unit
# Accuosto et al.'s single-task setting.
model:
  heads: {main_unit: 1}
  dropout: 0.2
