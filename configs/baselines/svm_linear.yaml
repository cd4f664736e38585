# python -m lightning_modules.run fit --config cdcp --config svm_linear
baseline: svm_linear
