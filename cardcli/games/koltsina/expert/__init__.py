"""`expert`, the strong robot. See docs/expert.md."""
