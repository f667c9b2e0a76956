"""The lobby is a server of shared tables, and the client that joins it."""
