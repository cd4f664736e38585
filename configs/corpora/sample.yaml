# python -m lightning_modules.run fit
# A demonstration on model-written, model-labelled abstracts.
trainer:
  max_epochs: 10
model:
  encoder: sentence-transformers/all-MiniLM-L6-v2
  heads: {unit_type: 1, direction: 1, relation_type: 1, main_unit: 1}
  encoder_layers: 4
  frozen_share: 0.5
  learning_rate: 2.0e-4
data:
  corpus: sample
  batch_tokens: 320
