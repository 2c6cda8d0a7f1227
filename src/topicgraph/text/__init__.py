"""Texts to word ids: the tokenizer, stop words, the vocabulary and the corpus."""
