# python -m lightning_modules.run fit --config sciarg_cl --config accuosto
# Accuosto et al. (2021), multi-task. Add --data.folds 5 for their cross-validation.
trainer:
  max_epochs: 15
  accumulate_grad_batches: 2
patience: null
data:
  batch_size: 16
model:
  encoder: allenai/scibert_scivocab_cased
  heads: {unit_type: 1, direction: 1, relation_type: 1, main_unit: 1}
  layout: marked_pair
  window: null
  dropout: 0.1
  attention_dropout: null
  encoder_layers: null
  freeze_embeddings: false
  frozen_share: 0
  learning_rate: 2.0e-5
  head_learning_rate: null
  weight_decay: 0
  warmup: 0.1
  constrained: false
