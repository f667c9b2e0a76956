"""A person, a strategy file and a program all make their moves through one interface."""
