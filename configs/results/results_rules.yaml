# python -m lightning_modules.run sweep --config results_rules --out runs/results/rules
sweep:
  grid:
    corpus:
      cdcp: {config: cdcp}
      abstrct: {config: abstrct}
      echr: {config: echr}
    system:
      no links: {config: no_links}
      adjacent: {config: adjacent}
