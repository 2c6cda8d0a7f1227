# The question titles in your copy of Yahoo Answers (Zhang et al. 2015).
_target_: topicgraph.datasets.own_copies.yahoo
path: null  # a file or its folder; null looks in $TOPICGRAPH_DATA/yahoo
sample: null  # how many titles to draw
seed: 0  # of that draw
