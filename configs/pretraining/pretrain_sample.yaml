# python -m lightning_modules.run pretrain --config pretrain_sample --out runs/pretrain
# A demonstration on model-written abstracts. Unlike MiniLM, this encoder ships with a language-model head.
trainer:
  max_epochs: 8
model:
  encoder: google/bert_uncased_L-2_H-128_A-2
  heads: {masked_lm: 1, perturbation: 1}
  learning_rate: 3.0e-4
data:
  corpus: sample
  batch_tokens: 320
