# What both commands share.
output_dir: null  # by default a new folder under outputs/, or multirun/ for a sweep
overwrite: false  # whether to replace an earlier result in output_dir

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
