# python -m lightning_modules.run pretrain --config results_perturbation --out runs/results/perturbation
# It reads reviews.jsonl in the working folder, like results_pretraining, whose encoder is too small for this task.
trainer:
  enable_checkpointing: false
  max_epochs: 1
model:
  encoder: sentence-transformers/all-MiniLM-L6-v2
  learning_rate: 1.0e-4
  frozen_share: 0.5
  heads: {perturbation: 1}
data:
  corpus: custom
  train: reviews.jsonl
tags: {system: "perturbation, MiniLM"}
