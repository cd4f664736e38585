# python -m lightning_modules.run sweep --config results_layouts --out runs/results/layouts
# The encoder, the epochs, the tuned thresholds and the decoding are the same. Only one_pass has cues.
trainer:
  enable_checkpointing: false
  max_epochs: 4
model:
  encoder: google/bert_uncased_L-2_H-128_A-2
  learning_rate: 3.0e-4
sweep:
  grid:
    system:
      CDCP, one_pass: {config: cdcp}
      CDCP, window: {config: cdcp, model: {layout: window, cues: false}, data: {batch_size: 16}}
    seed_everything: [1, 2, 3]
