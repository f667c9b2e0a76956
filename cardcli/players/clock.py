"""A strategy may ask for its time limit. This module is small, as a bot may import it alone."""

import math

_limit = math.inf


def move_time() -> float | None:
    """In a strategy, return its limit for a move, in seconds, or None if it has none."""
    return None if _limit == math.inf else _limit


def set_move_time(seconds: float) -> None:
    global _limit
    _limit = seconds
