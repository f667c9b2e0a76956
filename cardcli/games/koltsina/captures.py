"""What can be taken from the table (K5, K6), in plain integers.

A *group* is a set of table cards that one card could take: a single card, or number cards that
add up to ten at most. Its integer has one bit for each card and the total above those, so adding
two groups joins them, and a sorted list of groups is sorted by total. The table's list starts with
the empty group, 0, and is kept up to date as cards come and go.
"""

from bisect import bisect_left
from collections.abc import Iterable

TOTAL = 56  # cards are the integers 4 to 55, four to a rank
CARD_BITS = (1 << TOTAL) - 1
ALONE = [(card // 4 << TOTAL) + (1 << card) for card in range(TOTAL)]
# Groups below this leave room for the card. A court card joins only the empty group.
ROOM = [max(11 - card // 4, 1) << TOTAL for card in range(TOTAL)]
# The groups that a card takes lie from its FLOOR up to its CEILING.
FLOOR = [card // 4 << TOTAL for card in range(TOTAL)]
CEILING = [card // 4 + 1 << TOTAL for card in range(TOTAL)]


def after_drop(groups: list[int], card: int) -> list[int]:
    alone = ALONE[card]
    grown = groups.copy()
    for group in groups[: bisect_left(groups, ROOM[card])]:
        grown.append(group + alone)
    grown.sort()
    return grown


def after_capture(groups: list[int], taken: int) -> list[int]:
    gone = taken & CARD_BITS
    return [group for group in groups if not group & gone]


def groups_on(table: Iterable[int]) -> list[int]:
    groups = [0]
    for card in table:
        groups = after_drop(groups, card)
    return groups
