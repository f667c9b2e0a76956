"""Reviewing recorded games of Koltsina. See docs/review.md."""
