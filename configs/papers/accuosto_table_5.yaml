# python -m lightning_modules.run sweep --config accuosto_table_5 --out runs/table-5
# Add --data.folds 5 for their cross-validation.
keep_checkpoints: false
sweep:
  grid:
    corpus:
      sciarg_cl: {config: [sciarg_cl, accuosto]}
      sciarg_bio: {config: [sciarg_bio, accuosto]}
    system:
      multi-task: {}
      direction alone: {config: only_direction}
      relation type alone: {config: only_relation_type}
      unit type alone: {config: only_unit_type}
      main unit alone: {config: only_main_unit}
    trainer.max_epochs: [5, 10, 15]
    seed_everything: [1, 2, 3]
