# What both commands share.
output_dir: null  # by default a new folder under outputs/, or multirun/ for a sweep
overwrite: false  # whether to replace an earlier result in output_dir
tone: null  # whether to judge each mention's tone; by default, where there are scores

report:
  examples: true  # false keeps all document text out of report.html
  date_order: null  # dmy, mdy or ymd
  period: null  # day, week, month, quarter or year
  lower_is_better: null  # true if the lowest score is the best; the model keeps this
  score_scale: null  # the lowest and the highest score, such as 1-5
  title: null
  mask: false  # hide e-mail addresses and phone, card and booking numbers; the model keeps this
  workbook: false  # also write results.xlsx
  topic_word: false  # also write topic_word.csv
  doc_topics: true  # write doc_topics.npy; null leaves it out of a very large run
  parquet: false  # write documents.parquet in place of documents.csv

namer:  # a language model that names the topics; off unless set
  url: null  # an OpenAI-compatible address
  model: null

hydra:
  run:
    dir: ${topicgraph.folder:${output_dir},outputs/${now:%Y-%m-%d}/${now:%H-%M-%S-%f}}
  sweep:
    dir: ${topicgraph.folder:${output_dir},multirun/${now:%Y-%m-%d}/${now:%H-%M-%S-%f}}
  # Hydra would write its record before we could refuse the folder; a run writes config.yaml.
  output_subdir: null
  job_logging:
    handlers:
      file:
        delay: true
    root:
      level: WARNING
