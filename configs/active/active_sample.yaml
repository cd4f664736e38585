# python -m lightning_modules.run active --config active_sample --out runs/active
# A demonstration on model-written, model-labelled abstracts.
trainer:
  max_epochs: 4
model:
  encoder: google/bert_uncased_L-2_H-128_A-2
  learning_rate: 3.0e-4
data:
  corpus: sample
  batch_tokens: 320
  min_batches: 12
active:
  strategy: reading_cost
  rounds: 3
  budget: 40
  unit: units
