# @package _global_
# DWGTM's Tables 3 and 4 on Yahoo Answers.
defaults:
  - paper/dwgtm
  - _self_
  - override /model: dwgtm
  - override /dataset: yahoo
  - override /word_vectors: glove

dataset:
  sample: 25000  # the paper kept 22,937 texts, and does not say how it chose them
