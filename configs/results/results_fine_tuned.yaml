# python -m lightning_modules.run sweep --config results_fine_tuned --out runs/results/fine_tuned
# An hour a run on one CPU core.
trainer:
  enable_checkpointing: false
model:
  cues: false
sweep:
  grid:
    corpus:
      cdcp: {config: cdcp}
    system:
      fine-tuned RoBERTa, no cues: {}
    seed_everything: [1]
