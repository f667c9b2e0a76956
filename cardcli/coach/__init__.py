"""The coach: reviews of Koltsina, and a person's history and practice. See docs/review.md."""
