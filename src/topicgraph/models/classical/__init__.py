"""The models that count words by topic. None of them needs torch."""
