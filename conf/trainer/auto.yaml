device: auto  # CUDA if there is a GPU
distributed: false
precision: float32  # or bfloat16, for mixed precision
resume: false  # continue from the checkpoint in output_dir

# A null is the model's own default.
max_epochs: null
batch_size: null
learning_rate: null
optimizer: null  # adam or adadelta
patience: null  # stop after this many epochs without a lower loss; 0 never stops early
