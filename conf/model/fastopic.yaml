# docs/models/recent.md explains each setting.
name: fastopic
num_topics: null  # 20, or fewer for a small corpus
init: random
ranking: weight
channels: 384
document_epsilon: 0.1
word_epsilon: 0.5
temperature: 1.0
sinkhorn_steps: 20
