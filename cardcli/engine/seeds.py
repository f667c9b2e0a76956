"""Seeds, and a shuffle that is the same on every Python."""

import os
from collections.abc import Iterable
from hashlib import sha256
from random import Random
from typing import TypeVar

T = TypeVar("T")


def new_seed() -> str:
    """Eighty bits: too many for a bot to search."""
    return os.urandom(10).hex()


def derive(seed: str, purpose: str) -> str:
    """A seed for one purpose, from which neither `seed` nor its other uses can be worked out."""
    return sha256(f"{purpose}\0{seed}".encode(errors="replace")).hexdigest()[:32]


def shuffled(items: Iterable[T], rng: Random) -> list[T]:
    # Python promises to keep only `random()` unchanged, so `rng.shuffle` will not do.
    draw = rng.random
    return sorted(items, key=lambda _: draw())


def seeded_shuffle(items: Iterable[T], seed: str, what: str, number: int) -> tuple[T, ...]:
    """The `number`th pack, seating or the like of a run."""
    return tuple(shuffled(items, Random(derive(seed, f"{what} {number}"))))


def seat_seeds(seed: str, number: int, seats: int, of: str = "game") -> list[str]:
    """For the players' own use, by seat. `number` is that `of` the game, or of the deal."""
    return [derive(seed, f"{of} {number} seat {seat}") for seat in range(seats)]
