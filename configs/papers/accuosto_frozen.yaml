# python -m lightning_modules.run transfer --config accuosto_frozen --out runs/frozen
# Accuosto et al.: new heads for BIO on a frozen encoder, as it comes and after training on CL.
keep_checkpoints: false
transfer:
  seeds: [1, 2, 3]
  stages:
    sciarg_cl: {config: [sciarg_cl, accuosto]}
    frozen_bio:
      config: [sciarg_bio, accuosto]
      carry: encoder
      model: {frozen_share: 1}
  chains:
    - [[null, sciarg_cl], frozen_bio]
