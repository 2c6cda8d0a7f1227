# 11,109 news titles in 152 stories (Yin & Wang 2014).
_target_: topicgraph.datasets.corpora.googlenews
