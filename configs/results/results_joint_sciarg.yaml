# python -m lightning_modules.run sweep --config results_joint_sciarg --out runs/results/joint_sciarg
trainer:
  enable_checkpointing: false
sweep:
  grid:
    system:
      frozen RoBERTa, CL and BIO jointly:
        config: [sciarg_cl, frozen]
        joint: {corpora: [sciarg_bio]}
        data: {batch_tokens: 640}
    seed_everything: [1, 2, 3]
