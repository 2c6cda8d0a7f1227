"""Drawing and writing only: the pages, the tables and the terminal."""
