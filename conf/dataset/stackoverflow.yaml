# 20,000 question titles with 20 tags (Xu et al. 2015).
_target_: topicgraph.datasets.corpora.stackoverflow
