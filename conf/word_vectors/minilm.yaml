# The vocabulary embedded with sentence-transformers/all-MiniLM-L6-v2, and cached.
name: minilm
