"""What a bot's process may use, and how Linux holds it to that."""
