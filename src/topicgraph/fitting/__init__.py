"""From documents to a fitted model, and from a fitted model to labelled documents."""
