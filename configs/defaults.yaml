# Under every run. `python -m lightning_modules.run fit --print_config` shows all keys.
seed_everything: 1
trainer:
  devices: 1
  max_epochs: 6
  gradient_clip_val: 1.0
  deterministic: warn
  log_every_n_steps: 10
  num_sanity_val_steps: 0
  enable_model_summary: false
