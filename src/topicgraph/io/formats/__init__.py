"""A reader for each kind of file. Each gives a table."""
