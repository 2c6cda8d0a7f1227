# @package _global_
# GraphBTM's Table 2 on 20 Newsgroups as the authors' code computes it, on the training split.
defaults:
  - paper/graphbtm_authors
  - _self_
  - override /model: graphbtm
  - override /dataset: 20ng_prodlda

dataset:
  split: train
  order: restored  # this split is published as bags of words

text:
  min_df: 1
  max_df: 1.0
