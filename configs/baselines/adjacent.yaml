# python -m lightning_modules.run fit --config cdcp --config adjacent
baseline: adjacent
