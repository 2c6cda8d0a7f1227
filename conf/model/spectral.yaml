# docs/models/spectral.md explains each setting.
name: spectral
num_topics: null  # 20, or fewer for a small corpus
init: spectral
ranking: relevance
