# docs/models/recent.md explains each setting.
name: ecrtm
num_topics: null  # 20, or fewer for a small corpus
init: random
ranking: weight
channels: 64
hidden_channels: 100
dropout: 0.0
temperature: 0.2
clustering_weight: null  # three times a text's mean length
epsilon: 0.05
sinkhorn_steps: 25
