"""Reading and writing files: YAML with line numbers, decks, records."""
