"""Whole tasks: from a model and any number of documents to a folder of results."""
