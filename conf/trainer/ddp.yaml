# torchrun --nproc-per-node 2 -m topicgraph.run trainer=ddp
defaults:
  - auto
  - _self_

distributed: true
