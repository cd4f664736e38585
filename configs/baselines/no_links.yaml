# python -m lightning_modules.run fit --config cdcp --config no_links
baseline: no_links
