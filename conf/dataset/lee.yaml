# The sentences of the 300 news stories that come with gensim. Needs no download.
_target_: topicgraph.datasets.corpora.lee
