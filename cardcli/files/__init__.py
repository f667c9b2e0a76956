"""Reading and writing files: text, YAML with line numbers, decks, records."""
