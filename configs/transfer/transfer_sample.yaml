# python -m lightning_modules.run transfer --config transfer_sample --out runs/transfer
# A demonstration on model-written, model-labelled abstracts: links, with and without earlier stages.
trainer:
  max_epochs: 3
model:
  encoder: google/bert_uncased_L-2_H-128_A-2
  learning_rate: 3.0e-4
data:
  corpus: sample
  batch_tokens: 320
transfer:
  stages:
    text:
      model: {heads: {masked_lm: 1, perturbation: 1}}
    roles:
      model: {heads: {unit_type: 1, main_unit: 1}}
    links:
      model: {heads: {direction: 1, relation_type: 1}}
  chains:
    - [links]
    - [text, roles, links]
  sizes: [60, null]
