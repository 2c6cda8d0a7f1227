"""The VAE models, which share one topic head and one training loop."""
