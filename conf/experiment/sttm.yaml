# @package _global_
# GloCOM's protocol, for any model that ranks words and any sttm_* dataset. See docs/sttm.md.
defaults:
  - _self_
  - override /dataset: sttm_googlenews

text:
  min_df: 1
  max_df: 1.0

model:
  num_topics: 50
  ranking: weight
