# python -m lightning_modules.run sweep --config results_active_warm --out runs/results/active_warm
# It starts from the model of results_active_source: add --model_dir runs/sources/abstrct.
sweep:
  command: active
  grid:
    corpus:
      cdcp: {config: [cdcp, small_rounds]}
    start:
      from AbstRCT: {}
    active.strategy: [random_prop, max_entropy, reading_cost]
    seed_everything: [1, 2, 3]
