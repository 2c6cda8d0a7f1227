# @package _global_
# DWGTM's Tables 3 and 4 on TREC.
defaults:
  - paper/dwgtm
  - _self_
  - override /model: dwgtm
  - override /dataset: trec
  - override /word_vectors: glove

text:
  min_df: 5  # the printed 20 leaves 142 words, where the paper's Table 2 has 989

model:
  semantic_threshold: 0.6
