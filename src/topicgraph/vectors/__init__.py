"""Vectors for words and for sentences, from pretrained models, from files or from the corpus."""
