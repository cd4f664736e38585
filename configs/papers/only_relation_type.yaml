# python -m lightning_modules.run fit --config sciarg_cl --config accuosto --config only_relation_type
# Accuosto et al.'s single-task setting.
model:
  heads: {relation_type: 1}
  dropout: 0.2
