# docs/models/dwgtm.md explains each setting.
name: dwgtm
num_topics: null  # 20, or fewer for a small corpus
init: random
ranking: weight
gcn_channels: [64, 64]
mlp_channels: [200]
dropout: 0.1
decoder_norm: null
kl_weight: 0.2
cooccurrence_weight: 0.5
semantic_weight: 1.0
entropy_weight: 0.65
negative_edges: true
edge_samples: 512
semantic_threshold: null
semantic_neighbors: 5
semantic_scale: document
norm_eps: 1.0e-5
variant: tied  # or paper
edges: true
word_dropout: 0.3
balance_weight: 0.2
