# python -m lightning_modules.run fit --config sciarg_cl --config cpu
# A small encoder, with settings for it.
model:
  encoder: sentence-transformers/all-MiniLM-L6-v2
  # Its top two layers were tuned to compare topics, and have lost much of what tells a sentence's role.
  encoder_layers: 4
  frozen_share: 0.5
  learning_rate: 2.0e-4
