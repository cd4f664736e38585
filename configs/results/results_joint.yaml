# python -m lightning_modules.run sweep --config results_joint --out runs/results/joint
trainer:
  enable_checkpointing: false
  max_epochs: 4
model:
  encoder: google/bert_uncased_L-2_H-128_A-2
  learning_rate: 3.0e-4
  cues: false
data:
  batch_tokens: 640
sweep:
  grid:
    system:
      CL alone: {config: sciarg_cl}
      CDCP alone: {config: cdcp}
      joint: {config: sciarg_cl, joint: {corpora: [cdcp]}}
    seed_everything: [1, 2, 3]
