# minilm for a corpus in English, and multilingual for any other.
name: auto
