"""How topics are found. Start with recipe.py."""
