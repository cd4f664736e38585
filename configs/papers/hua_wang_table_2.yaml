# python -m lightning_modules.run sweep --config hua_wang_table_2 --out runs/table-2
sweep:
  grid:
    corpus:
      ampere: {config: ampere}
      essays: {config: essays}
      abstrct: {config: abstrct}
      echr: {config: echr}
      cdcp: {config: cdcp}
    system:
      linear SVM: {config: svm_linear, model: {heads_given: true}}
      RBF SVM: {config: svm_rbf, model: {heads_given: true}}
      SEQPAIR: {config: seqpair, model: {heads_given: true}}
      heads given, L = 5: {config: hua_wang, model: {heads_given: true, window: 5}}
      heads given, L = 10: {config: hua_wang, model: {heads_given: true, window: 10}}
      heads given, L = 20: {config: hua_wang, model: {heads_given: true, window: 20}}
      end to end, L = 5: {config: hua_wang, model: {window: 5}}
      end to end, L = 10: {config: hua_wang, model: {window: 10}}
      end to end, L = 20: {config: hua_wang, model: {window: 20}}
    seed_everything: [1, 2, 3, 4, 5]
keep_checkpoints: false
