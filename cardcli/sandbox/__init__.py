"""The sandbox says what a bot's process may use, and has Linux hold it to that."""
