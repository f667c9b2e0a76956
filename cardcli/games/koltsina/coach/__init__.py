"""The coach: the chance to win after each move, and why they differ. See docs/review.md."""
