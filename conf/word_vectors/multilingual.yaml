# The vocabulary embedded with paraphrase-multilingual-MiniLM-L12-v2, and cached.
name: multilingual
