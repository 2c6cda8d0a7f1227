# 5,952 questions with 6 labels (Li & Roth 2002).
_target_: topicgraph.datasets.corpora.trec
