# python -m lightning_modules.run fit --config sciarg_cl --config cpu
model:
  heads: {unit_type: 1, direction: 1, relation_type: 1, main_unit: 1}
  window: 24  # every pair of the longest abstract
data:
  corpus: sciarg_cl
  batch_tokens: 400
