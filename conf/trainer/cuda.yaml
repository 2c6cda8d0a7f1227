defaults:
  - auto
  - _self_

device: cuda
