"""This package starts child processes, talks to them, and leaves none behind."""
