"""The topics as a user holds them: ids, names, words, parents and edits."""
