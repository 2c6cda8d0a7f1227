# No word vectors, and so no semantic graph.
name: none
