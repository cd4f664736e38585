# python -m lightning_modules.run fit --config cdcp --config seqpair
# Hua & Wang's SEQPAIR comparison: every ordered pair of a document, without context.
trainer:
  max_epochs: 15
patience: null
data:
  batch_size: 16
model:
  encoder: FacebookAI/roberta-base
  heads: {relation: 1}
  layout: pair
  window: null
  dropout: 0.1
  attention_dropout: null
  encoder_layers: null
  freeze_embeddings: false
  frozen_share: 0
  learning_rate: 1.0e-5
  head_learning_rate: null
  weight_decay: 0
  warmup: 5000
  schedule: constant
  tune_thresholds: false
  constrained: false
