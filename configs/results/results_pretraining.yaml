# python -m lightning_modules.run transfer --config results_pretraining --out runs/results/pretraining
# It reads reviews.jsonl in the working folder: DISAPERE's reviews, or any unlabelled text.
trainer:
  enable_checkpointing: false
model:
  encoder: google/bert_uncased_L-2_H-128_A-2
  learning_rate: 3.0e-4
transfer:
  stages:
    masked_lm:
      config: [custom, masked_lm]
      data: {train: reviews.jsonl, batch_tokens: 1280}
      trainer: {max_epochs: 1}
    perturbation:
      config: [custom, perturbation]
      data: {train: reviews.jsonl, batch_tokens: 1280}
      trainer: {max_epochs: 1}
  chains:
    - [[null, masked_lm, perturbation], sciarg_cl]
  seeds: [1, 2, 3]
