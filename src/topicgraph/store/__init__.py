"""What users keep: a model's files, a run's folder, and the migrations of older ones."""
