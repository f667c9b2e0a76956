"""A third game, to show that one folder is enough."""
