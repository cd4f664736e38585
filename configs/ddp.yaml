# python -m lightning_modules.run fit --config cdcp --config ddp
# Every GPU of this machine. They share each batch, so raise data.batch_tokens to keep many of them busy.
trainer:
  strategy: ddp
  devices: auto
