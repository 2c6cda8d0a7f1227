# docs/models/graphbtm.md explains each setting.
name: graphbtm
num_topics: null  # 20, or fewer for a small corpus
init: random
ranking: weight
sample_size: 3
window: 30
max_length: 400
hidden_channels: [16, 16]
dropout: 0.1
residual: true
normalize: true
batch_norm: null
alpha: 1.0
reconstruction_weight: null
theta_dropout: 0.0
variant: tied  # or paper, or authors
edges: true
word_channels: 64
word_dropout: 0.3
kl_weight: 0.2
entropy_weight: 0.6
balance_weight: 0.2
