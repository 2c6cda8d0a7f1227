# @package _global_
# Section 4.1 of the GraphBTM paper. docs/models/graphbtm.md lists where it had to change.
model:
  num_topics: 50
  variant: paper
  init: random
  ranking: weight
  sample_size: 3
  window: 30
  max_length: null
  hidden_channels: [100, 100]
  dropout: 0.6
  normalize: false
  batch_norm: true
  alpha: 0.02
  reconstruction_weight: 0.01  # the printed 1 overfits

trainer:
  max_epochs: 200
  batch_size: 100
  optimizer: adadelta
  learning_rate: 1.0
  patience: 0
