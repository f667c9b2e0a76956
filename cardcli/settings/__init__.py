"""What a user can set, and the files that hold it: YAML and decks."""
