# python -m lightning_modules.run fit --config sciarg_cl --config frozen
# Two thirds of RoBERTa-base, which read each text once and learn nothing. Only the layers above them train.
trainer:
  max_epochs: 10
model:
  encoder: FacebookAI/roberta-base
  encoder_layers: 8
  frozen_share: 1
