"""Deals with the operating system: limits, signals, the terminal and text files."""
