# python -m lightning_modules.run fit --config cdcp --config hua_wang
# Hua & Wang (2022), end to end with L = 20. For the other rows of their Table 2, add
# --model.heads_given true and --model.window 5, 10 or 20.
trainer:
  max_epochs: 15
patience: null
data:
  batch_size: 16
model:
  encoder: FacebookAI/roberta-base
  heads: {relation: 1}
  layout: window
  window: 20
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
