# @package _global_
# GraphBTM without its residual connection.
defaults:
  - graphbtm_20ng
  - _self_

model:
  residual: false
