model_dir: march/model
output_dir: reviews
overwrite: false
tone: null
report:
  examples: true
  date_order: null
  period: null
  lower_is_better: null
  score_scale: null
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
dataset:
  _target_: topicgraph.datasets.read_file
  path: 4.csv
  text_column: body
  id_column: null
  label_column: null
  group_column: shop
  time_column: day
  score_column: stars
  encoding: null
  separator: null
  sheet: null
  header_row: null
  format: null
