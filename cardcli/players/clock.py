"""What a strategy may know of its clock."""

import math

_limit = math.inf


def move_time() -> float | None:
    """In a strategy: its limit for a move, in seconds. None if it has none."""
    return None if _limit == math.inf else _limit


def set_move_time(seconds: float) -> None:
    global _limit
    _limit = seconds
