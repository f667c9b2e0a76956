"""Judging a move: the chance to win after it, and why. `cardcli/coach/` shows this to people."""
