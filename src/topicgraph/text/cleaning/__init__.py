"""What a text says, without its history, signature, handles and the exporter's marks."""
