# python -m lightning_modules.run sweep --config results_layouts_bio --out runs/results/layouts_bio
# The encoder, the epochs and the decoding are the same in every layout.
trainer:
  enable_checkpointing: false
  max_epochs: 4
model:
  encoder: google/bert_uncased_L-2_H-128_A-2
  learning_rate: 3.0e-4
sweep:
  grid:
    system:
      BIO, one_pass: {config: sciarg_bio}
      BIO, one_pass, faster heads: {config: sciarg_bio, model: {head_learning_rate: 3.0e-3}}
      BIO, marked_pair: {config: sciarg_bio, model: {layout: marked_pair, window: null}, data: {batch_size: 32}}
    seed_everything: [1, 2, 3]
