# @package _global_
# A row of GraphBTM's Table 3.
defaults:
  - graphbtm_20ng
  - _self_

model:
  sample_size: 1
