"""A topicgraph plugin. Keep this file light: `--help` imports it to find the YAML files."""
