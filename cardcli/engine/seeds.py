"""Seeds, and a shuffle that is the same on every Python."""

import os
from collections.abc import Iterable
from hashlib import sha256
from random import Random
from typing import TypeVar

T = TypeVar("T")


def new_seed() -> str:
    """Make a seed of eighty bits, which are too many for a bot to search."""
    return os.urandom(10).hex()


def derive(seed: str, purpose: str) -> str:
    """Make a seed for one purpose. It tells nothing of `seed`, nor of its other uses."""
    return sha256(f"{purpose}\0{seed}".encode(errors="replace")).hexdigest()[:32]


def shuffled(items: Iterable[T], rng: Random) -> list[T]:
    # Python promises to keep only `random()` unchanged, so `rng.shuffle` will not do.
    draw = rng.random
    return sorted(items, key=lambda _: draw())


def seeded_shuffle(items: Iterable[T], seed: str, what: str, number: int) -> tuple[T, ...]:
    """Shuffle a run's pack or seating of this `number`."""
    return tuple(shuffled(items, Random(derive(seed, f"{what} {number}"))))


def seat_seeds(seed: str, number: int, seats: int, of: str = "game") -> list[str]:
    """Make a seed for each seat's own use. `number` is that `of` the game, or of the deal."""
    return [derive(seed, f"{of} {number} seat {seat}") for seat in range(seats)]
