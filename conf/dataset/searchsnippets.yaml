# 12,340 search snippets in 8 domains (as published with Xu et al. 2017).
_target_: topicgraph.datasets.corpora.searchsnippets
