"""What a run found: its health, examples, shares and changes."""
