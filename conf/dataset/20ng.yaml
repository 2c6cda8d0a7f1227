# 18,846 posts in 20 newsgroups, without their headers.
_target_: topicgraph.datasets.corpora.newsgroups
