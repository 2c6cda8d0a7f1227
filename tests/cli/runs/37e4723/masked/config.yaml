seed: 0
sentence_encoder: none
text:
  language: auto
  stop_words: null
  min_df: null
  max_df: null
  max_words: null
  letters_only: false
  keep: null
metrics:
  reference: null
  vectors: null
  held_out: null
  accuracy: false
output_dir: 37e4723/masked
overwrite: false
report:
  examples: true
  date_order: dmy
  period: null
  title: null
  mask: true
  workbook: true
  topic_word: false
  doc_topics: null
  parquet: false
namer:
  url: null
  model: null
trainer:
  device: auto
  distributed: false
  precision: float32
  resume: false
  max_epochs: null
  batch_size: null
  learning_rate: null
  optimizer: null
  patience: null
  max_steps: null
  coherence_every: null
  keep_best: null
  tensorboard: null
model:
  name: distilled
  num_topics: 4
  teacher_texts: 2000
  graph_weight: 0.55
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
word_vectors:
  name: minilm
