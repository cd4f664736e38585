# python -m lightning_modules.run fit --config results_active_source --out runs/sources/abstrct
# The start of results_active_warm: the model of small_rounds, trained on all of AbstRCT.
trainer:
  max_epochs: 3
  enable_checkpointing: false
model:
  encoder: sentence-transformers/all-MiniLM-L6-v2
  encoder_layers: 4
  frozen_share: 1
  heads: {relation: 5}
data:
  corpus: abstrct
