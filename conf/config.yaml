# Settings of `python -m topicgraph.run`. A null is chosen to suit the model and the corpus.
defaults:
  - _self_
  - command
  - model: spectral
  - dataset: lee
  - trainer: auto
  - word_vectors: auto
  - experiment: null

seed: 0
by: null  # text or passage: what gets a topic; distilled takes reviews by passage
sentence_encoder: null  # a Hugging Face model's name, or a folder; for distilled and spectral

# Your own codes, for model=distilled.
codes: null  # a table of them: name, and perhaps parent, description and example
coded: null  # the column in which a person has coded some rows
only_codes: false  # find no further topics

text:
  language: auto
  stop_words: null  # further stop words: a list, or a file with one a line
  min_df: null
  max_df: null
  max_words: null
  letters_only: false
  keep: null  # what not to clean out of the texts, such as [signatures, handles]

metrics:
  reference: null  # score coherence against this file of texts, or named dataset
  vectors: null  # a file of word vectors, for TSC
  held_out: null  # a share of the documents, such as 0.1, to leave out of the fit for perplexity
  accuracy: false  # predict the labels from the topic proportions

hydra:
  callbacks:
    sweep:
      _target_: topicgraph.cli.sweep.SweepStart
  help:
    header: "Find the topics in a corpus. Usage: python -m topicgraph.run [-m] key=value ..."
