# @package _global_
# DWGTM's Tables 3 and 4 on GoogleNews.
defaults:
  - paper/dwgtm
  - _self_
  - override /model: dwgtm
  - override /dataset: googlenews
  - override /word_vectors: glove
