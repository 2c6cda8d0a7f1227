# Your own GloVe or word2vec file: text or binary, compressed or not.
name: file
path: null
