# @package _global_
# GraphBTM's Table 2 on 20 Newsgroups. Only its corpus's test split keeps the word order.
defaults:
  - paper/graphbtm
  - _self_
  - override /model: graphbtm
  - override /dataset: 20ng_prodlda

dataset:
  split: test

text:
  min_df: 1
  max_df: 1.0

metrics:
  reference: 20ng_prodlda  # its training split, as the authors score
