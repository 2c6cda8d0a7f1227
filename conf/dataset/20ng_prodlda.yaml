# Your copy of 20 Newsgroups as prepared for ProdLDA (Srivastava & Sutton 2017).
_target_: topicgraph.datasets.corpora.newsgroups_prodlda
split: train  # train: bags of words; test: word order kept
order: published  # of the words in train's bags; or shuffled, or restored from the raw posts of 20ng
