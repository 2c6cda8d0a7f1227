name: pooled  # the model's name among the topicgraph.models entry points
num_topics: null
init: spectral
channels: 32
