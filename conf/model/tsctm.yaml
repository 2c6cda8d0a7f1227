# docs/models/recent.md explains each setting.
name: tsctm
num_topics: null  # 20, or fewer for a small corpus
init: random
ranking: weight
hidden_channels: 200
dropout: 0.0
commitment_weight: 0.1
contrast_weight: 1.0
temperature: 0.5
