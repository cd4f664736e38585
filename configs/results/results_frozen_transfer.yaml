# python -m lightning_modules.run transfer --config results_frozen_transfer --out runs/results/frozen_transfer
# accuosto_frozen, scaled down: MiniLM in one pass, and one CL model under all seeds.
trainer:
  enable_checkpointing: false
transfer:
  stages:
    sciarg_cl: {config: [sciarg_cl, cpu]}
    frozen_bio:
      config: [sciarg_bio, cpu]
      carry: encoder
      model: {frozen_share: 1}
  chains:
    - [[null, sciarg_cl], frozen_bio]
  seeds: [1, 2, 3]
  share_sources: true
