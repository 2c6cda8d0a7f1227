# @package _global_
# A column of DWGTM's Table 6.
defaults:
  - dwgtm_trec
  - _self_

model:
  semantic_weight: 0.0
