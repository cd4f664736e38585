# python -m lightning_modules.run active --config cdcp --config small_rounds --out runs/active
# Active learning in seconds a round: five rounds of 500 pairs, on four frozen layers of MiniLM.
trainer:
  max_epochs: 3
  enable_checkpointing: false
  logger: false
model:
  encoder: sentence-transformers/all-MiniLM-L6-v2
  encoder_layers: 4
  frozen_share: 1
  cues: false
  heads: {relation: 5}
  head_learning_rate: 2.0e-3
data:
  batch_tokens: 2000
  min_batches: 15
active:
  rounds: 5
  budget: 500
  unit: pairs
