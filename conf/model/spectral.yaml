# docs/models/spectral.md explains each setting.
name: spectral
num_topics: null  # 20, or fewer for a small corpus
init: spectral
ranking: cohesion
neighbors: 10
smoothing: 0.3
background: 0.1
word_dropout: 0.3
kl_weight: 0.1
