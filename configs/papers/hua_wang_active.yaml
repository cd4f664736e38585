# python -m lightning_modules.run active --config cdcp --config hua_wang --config hua_wang_active --out runs/active
# Hua & Wang's ten rounds of 500 pairs.
keep_checkpoints: false
model:
  heads_given: true
active:
  strategy: max_entropy
  rounds: 10
  budget: 500
  unit: pairs
