# python -m lightning_modules.run fit --config echr --config cpu
trainer:
  max_epochs: 4
model:
  heads: {relation: 5, unit_type: 0.5}
  auxiliary_heads: [unit_type]
  cues: true
data:
  corpus: echr
