# python -m lightning_modules.run fit --config custom --config cpu --data.train my-annotations/
# The labels come from the data, and every head that they allow is on.
data:
  corpus: custom
