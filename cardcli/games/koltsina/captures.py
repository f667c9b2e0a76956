"""What can be taken from a table (K5, K6), in plain integers.

A *group* is a set of cards that one card could take: a single card, or number cards that add up
to ten at most. There are only 4,062, so they are numbered once, and a set of groups is an integer
with a bit for each. A table is an integer too, with a bit for each card. Each of its seven bytes
rules out the groups that need a card it lacks, so seven look-ups find all that lie on the table.
"""

from collections.abc import Iterable, Iterator

CARDS = range(4, 56)  # four to a rank, from the aces up


def _sums(room: int, first: int) -> Iterator[tuple[int, ...]]:
    """Every set of cards from `first` on whose ranks add up to `room` at most."""
    for card in range(first, 4 * room + 4):
        yield (card,)
        for rest in _sums(room - card // 4, card + 1):
            yield card, *rest


# Most groups on a real table are small, so putting those first keeps the integers short.
GROUPS = sorted([*_sums(10, 4), *((card,) for card in CARDS[40:])], reverse=True)
GROUPS.sort(key=len)
BIT = [1 << number for number in range(len(GROUPS))]


def _index() -> tuple[list[int], list[list[int]]]:
    by_total = [0] * 14
    needing = [0] * 56
    for bit, group in zip(BIT, GROUPS, strict=True):
        total = 0
        for card in group:
            needing[card] |= bit
            total += card // 4
        by_total[total] |= bit
    by_byte = []
    for first in range(0, 56, 8):
        allowed = [sum(by_total)]
        for card in range(first, first + 8):
            allowed = [groups & ~needing[card] for groups in allowed] + allowed
        by_byte.append(allowed)
    return by_total, by_byte


TAKEN_BY, (_A, _B, _C, _D, _E, _F, _G) = _index()  # TAKEN_BY[rank] is the groups of that total


def groups_on(table: int) -> int:
    a, b, c, d, e, f, g = table.to_bytes(7, "little")
    return _A[a] & _B[b] & _C[c] & _D[d] & _E[e] & _F[f] & _G[g]


def as_bits(cards: Iterable[int]) -> int:
    bits = 0
    for card in cards:
        bits |= 1 << card
    return bits
