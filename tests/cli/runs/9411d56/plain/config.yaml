seed: 0
sentence_encoder: null
text:
  language: auto
  stop_words: null
  min_df: null
  max_df: null
  max_words: null
  letters_only: false
metrics:
  reference: null
  vectors: null
report:
  examples: true
  date_order: dmy
  period: null
output_dir: 9411d56/plain
overwrite: false
model:
  name: spectral
  num_topics: 4
  init: spectral
  ranking: cohesion
  neighbors: 10
  smoothing: 0.3
  background: 0.1
  word_dropout: 0.3
  kl_weight: 0.1
dataset:
  _target_: topicgraph.datasets.read_file
  path: march.csv
  text_column: body
  id_column: null
  label_column: null
  group_column: shop
  time_column: day
  encoding: null
  separator: null
  sheet: null
  header_row: null
  format: null
trainer:
  device: auto
  distributed: false
  precision: float32
  resume: false
  max_epochs: 1
  batch_size: null
  learning_rate: null
  optimizer: null
  patience: null
word_vectors:
  name: minilm
