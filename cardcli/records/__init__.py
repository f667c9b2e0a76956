"""Writes and reads the records of played games, and plays those games again."""
