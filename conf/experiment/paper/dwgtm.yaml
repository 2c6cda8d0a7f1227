# @package _global_
# Section 4 of the DWGTM paper. docs/models/dwgtm.md lists where it had to change.
text:
  language: en
  letters_only: true
  min_df: 20

model:
  num_topics: 20
  variant: paper
  init: random
  ranking: weight
  gcn_channels: [100, 300]
  mlp_channels: [400, 300]
  dropout: 0.4
  decoder_norm: false  # Eq. 10 as printed; true gives more distinct topics and a lower TSC
  kl_weight: 1.0
  cooccurrence_weight: 0.1
  semantic_weight: 0.1
  entropy_weight: 1.0
  semantic_threshold: 0.8
  semantic_scale: corpus  # divided by the documents, the term is too small to move a word
  norm_eps: 1.0e-12  # at torch's 1e-5 the posterior collapses in spite of the batch norm
  edge_samples: 128

trainer:
  max_epochs: 900
  batch_size: 200
  learning_rate: 0.002
  patience: 0
