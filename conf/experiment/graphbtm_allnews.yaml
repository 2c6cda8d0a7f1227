# @package _global_
# GraphBTM's Table 2 on All News, at the sample size that its Table 3 found best.
defaults:
  - paper/graphbtm
  - _self_
  - override /model: graphbtm
  - override /dataset: allnews

dataset:
  sample: 20000

text:
  language: en
  letters_only: true
  max_words: 5000

model:
  hidden_channels: [1000, 100]
  sample_size: 1
