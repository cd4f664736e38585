# python -m lightning_modules.run sweep --config sweep_sample --out runs/sweep
# A demonstration on model-written, model-labelled abstracts.
trainer:
  max_epochs: 3
model:
  encoder: google/bert_uncased_L-2_H-128_A-2
data:
  corpus: sample
  batch_tokens: 320
sweep:
  grid:
    model.learning_rate: [1.0e-4, 1.0e-3]
    seed_everything: [1, 2]
