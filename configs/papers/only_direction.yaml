# python -m lightning_modules.run fit --config sciarg_cl --config accuosto --config only_direction
# Accuosto et al.'s single-task setting.
model:
  heads: {direction: 1}
  dropout: 0.2
