model_dir: first/model
output_dir: coded
overwrite: false
tone: null
report:
  examples: true
  date_order: null
  period: null
  lower_is_better: null
  score_scale: null
  title: null
  mask: false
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
  path: tickets.csv
  text_column: body
  id_column: null
  label_column: null
  group_column: null
  time_column: null
  score_column: null
  encoding: null
  separator: null
  sheet: null
  header_row: null
  format: null
