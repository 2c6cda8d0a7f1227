# GloVe 6B in 300 dimensions, as in the DWGTM paper, through gensim's downloader.
name: glove
