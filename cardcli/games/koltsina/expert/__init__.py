"""`expert`, the strong robot, and the advice that it gives. See docs/expert.md."""
