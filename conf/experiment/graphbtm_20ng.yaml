# @package _global_
# GraphBTM's Table 2 on 20 Newsgroups. Our copy of its corpus has word order in the test split only.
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
