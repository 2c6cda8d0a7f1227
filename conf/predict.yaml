# Settings of `python -m topicgraph.predict`.
defaults:
  - _self_
  - command
  - dataset: file
  - trainer: auto  # only its device matters here

model_dir: null  # a saved model, such as RUN/model

hydra:
  help:
    header: "Label documents with a saved model. Usage: python -m topicgraph.predict key=value ..."
