# python -m lightning_modules.run fit --config ampere --config cpu
trainer:
  max_epochs: 4
model:
  heads: {relation: 5}
data:
  corpus: ampere
