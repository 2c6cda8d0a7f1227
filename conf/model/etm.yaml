# docs/models/recent.md explains each setting.
name: etm
num_topics: null  # 20, or fewer for a small corpus
init: random
ranking: weight
channels: 200
hidden_channels: 200
dropout: 0.0
