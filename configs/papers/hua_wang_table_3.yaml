# python -m lightning_modules.run transfer --config hua_wang_table_3 --out runs/table-3
# The pre-training stages read each corpus's own training text. The paper used far more unlabelled text of
# each domain; for yours, give a stage `config: [custom, hua_wang, masked_lm]` and `data: {train: PATH}`.
keep_checkpoints: false
model:
  heads_given: true
transfer:
  seeds: [1, 2, 3, 4, 5]
  stages:
    ampere: {config: [ampere, hua_wang]}
    essays: {config: [essays, hua_wang]}
    abstrct: {config: [abstrct, hua_wang]}
    echr: {config: [echr, hua_wang]}
    cdcp: {config: [cdcp, hua_wang]}
    ampere_mlm: {config: [ampere, hua_wang, masked_lm]}
    essays_mlm: {config: [essays, hua_wang, masked_lm]}
    abstrct_mlm: {config: [abstrct, hua_wang, masked_lm]}
    ampere_pert: {config: [ampere, hua_wang, perturbation]}
    essays_pert: {config: [essays, hua_wang, perturbation]}
    abstrct_pert: {config: [abstrct, hua_wang, perturbation]}
  chains:
    # Source → target, and each target alone.
    - [[null, ampere, essays, abstrct, echr, cdcp], [ampere, essays, abstrct, echr, cdcp]]
    # Pre-training → target.
    - [[ampere_mlm, ampere_pert], ampere]
    - [[essays_mlm, essays_pert], essays]
    - [[abstrct_mlm, abstrct_pert], abstrct]
    # Source pre-training → source → target.
    - [ampere_mlm, ampere, [essays, abstrct, echr, cdcp]]
    - [essays_mlm, essays, [ampere, abstrct, echr, cdcp]]
    - [abstrct_mlm, abstrct, [ampere, essays, echr, cdcp]]
    # Target pre-training → source → target.
    - [ampere_mlm, [essays, abstrct], ampere]
    - [essays_mlm, [ampere, abstrct], essays]
    - [abstrct_mlm, [ampere, essays], abstrct]
