# @package _global_
# The AVITM baseline of GraphBTM's Table 2, on the same documents as graphbtm_20ng.
defaults:
  - _self_
  - override /model: prodlda
  - override /dataset: 20ng_prodlda

dataset:
  split: test

text:
  min_df: 1
  max_df: 1.0

metrics:
  reference: 20ng_prodlda

model:
  num_topics: 50
  init: random
  ranking: weight

trainer:
  max_epochs: 200
  batch_size: 200
  learning_rate: 0.002
  patience: 0
