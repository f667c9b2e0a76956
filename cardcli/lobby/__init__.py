"""Shared tables: seating rules with no I/O, the server and the client."""
