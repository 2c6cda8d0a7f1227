"""What a table's columns are called, and what each is for."""
