"""Reviews games of Koltsina, and keeps a person's history and practice. See docs/review.md."""
