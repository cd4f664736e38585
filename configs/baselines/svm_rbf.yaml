# python -m lightning_modules.run fit --config cdcp --config svm_rbf
baseline: svm_rbf
