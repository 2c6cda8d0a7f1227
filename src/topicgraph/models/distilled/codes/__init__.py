"""The user's own codes: a frame of names, rows that a person coded, and which to code next."""
