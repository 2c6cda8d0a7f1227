# Your copy of Kaggle's All the News (Thompson 2017).
_target_: topicgraph.datasets.own_copies.allnews
path: null  # a file or its folder; null looks in $TOPICGRAPH_DATA/allnews
sample: null  # how many articles to draw; the GraphBTM paper has 20000
seed: 0  # of that draw
