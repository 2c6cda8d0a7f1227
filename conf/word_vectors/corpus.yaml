# Word2Vec, trained on the corpus itself. Needs no download.
name: corpus
