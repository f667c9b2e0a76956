"""`State.playout`: a game played to its end on plain integers.

What a card can take depends only on how many cards of each rank lie on the table. Few tables
differ in that, so the captures of each are worked out once. A card is its *count*: an integer with
a field for each thing that scores, so that a pile is a sum.
"""

from bisect import insort
from collections.abc import Callable
from functools import cache, lru_cache
from math import floor
from typing import TYPE_CHECKING

from cardcli.cards import PACK, Card, Cards
from cardcli.games.koltsina.moves import legal_moves
from cardcli.games.koltsina.rules import GOOD_TEN, HAND, PileCounts, Rules, side_scores, worth_of

if TYPE_CHECKING:
    from cardcli.games.koltsina.state import State

_SCORING = 0xFFF  # of a count: the cards, the suit's cards, the good two and the good ten
_MOST_KEPT = 30_000  # tables, for each rank
_ONE = [1 << 3 * max(rank - 1, 0) for rank in range(14)]  # of each rank, on a table

# A capture: what leaves the table, and each card's rank and place among those of its rank.
Capture = tuple[int, tuple[tuple[int, int], ...]]


def _count(card: Card, suit: str) -> int:
    """Its suit comes first, so that the cards of a rank sort as they should."""
    is_suited = card.suit == suit
    is_good_two = is_suited and card.rank == 2
    return card % 4 << 12 | (card == GOOD_TEN) << 11 | is_good_two << 10 | is_suited << 6 | 1


@cache
def _capture(take: Cards) -> Capture | None:
    places = tuple([(card.rank, card % 4) for card in reversed(take)])
    return (sum(_ONE[card.rank] for card in take), places) if take else None


@cache
def _cards(ranks: int, first: int) -> int:
    """Of three ranks from the `first`: as many cards as lie on the table, the lowest suits."""
    return sum((1 << (ranks >> 3 * n & 7)) - 1 << 4 * (first + n) for n in range(3))


class _Ways(dict[int, tuple[Capture | None, ...]]):
    """For one rank, by table: its legal moves in order, a drop as None. Empty if it cannot take."""

    def __init__(self, rank: int, rules: Rules) -> None:
        self.rules = rules
        self.hand = [PACK[4 * rank - 4]]
        self.mask = 7 * _ONE[rank] if rank > 10 else 8 * _ONE[rank] - 1

    def __missing__(self, table: int) -> tuple[Capture | None, ...]:
        cards = _cards(table & 511, 1) | _cards(table >> 9 & 511, 4) | _cards(table >> 18 & 511, 7)
        cards |= _cards(table >> 27 & 511, 10) | _cards(table >> 36, 13)
        moves = legal_moves(self.hand, cards, self.rules)
        if len(self) > _MOST_KEPT:
            self.clear()
        ways = self[table] = tuple([_capture(m.take) for m in moves]) if moves[-1].take else ()
        return ways


Play = tuple[int, int, int, int, _Ways]  # of a card: count, rank, _ONE, and its ways' mask and self


@cache
def _by_card(rules: Rules) -> tuple[list[int], list[Play]]:
    ways = [_Ways(rank, rules) for rank in range(1, 14)]
    cards = [*PACK[:4], *PACK]  # they are numbered from 4
    counts = [_count(card, rules.suit) for card in cards]
    return counts, [
        (count, card.rank, _ONE[card.rank], ways[card.rank - 1].mask, ways[card.rank - 1])
        for card, count in zip(cards, counts, strict=True)
    ]


@cache
def _turns(seats: int) -> list[tuple[int, float]]:
    """Of a whole round: the seat, and the size of its hand."""
    return [(seat, float(size)) for size in range(HAND, 0, -1) for seat in range(seats)]


def playout(state: "State", draw: Callable[[], float], greedy: bool) -> list[int]:
    counts, plays = _by_card(state.rules)
    seats = len(state.hands)
    table = 0
    lying: list[list[int]] = [[] for _ in _ONE]  # by rank, sorted
    for card in sorted(state.table):
        table += _ONE[card.rank]
        lying[card.rank].append(counts[card])
    piles = [sum(map(counts.__getitem__, pile)) for pile in state.piles]
    last = state.last_capturer
    hands = [hand.copy() for hand in state.hands]
    stock = state.stock
    top = 0
    whole_round = _turns(seats)
    turns = whole_round[HAND * seats - sum(map(len, hands)) :]
    while True:
        for seat, size in turns:
            if greedy:
                card, capture = _greedy(hands[seat], table, lying, plays, draw)
                count, rank, one, _, _ = plays[card]
            else:
                count, rank, one, mask, by_table = plays[hands[seat].pop(floor(draw() * size))]
                ways = by_table[table & mask]
                capture = ways[floor(draw() * len(ways))] if ways else None
            if capture:
                taken, places = capture
                table -= taken
                for rank, place in places:
                    count += lying[rank].pop(place)
                piles[seat] += count
                last = seat
            else:
                table += one
                insort(lying[rank], count)
        if len(stock) - top < HAND * seats:
            break
        for seat in range(seats):
            hands[seat] = hand = list(stock[top : top + HAND])
            hand.sort()
            top += HAND
        turns = whole_round
    if last is not None:
        piles[last] += sum(map(sum, lying))
    return _scores(state, piles)


def _scores(state: "State", piles: list[int]) -> list[int]:
    teams = state.rules.teams
    if teams:
        piles = [piles[0] + piles[2], piles[1] + piles[3]]
    scores = list(_side_scores(*[pile & _SCORING for pile in piles]))
    for seat in state.forfeited:
        scores[seat % len(scores)] = 0
    return scores * 2 if teams else scores


def _in_fields(count: int) -> PileCounts:
    return PileCounts(count & 63, count >> 6 & 15, count >> 10 & 1, count >> 11 & 1)


@lru_cache(maxsize=1 << 12)
def _side_scores(*piles: int) -> tuple[int, ...]:
    return side_scores(*map(_in_fields, piles))


class _Worths(dict[int, int]):
    """By the scoring part of a count."""

    def __missing__(self, count: int) -> int:
        cards, suited, two, ten = _in_fields(count)
        return self.setdefault(count, worth_of(cards, suited, two + ten))


_WORTH = _Worths()


def _greedy(
    hand: list[Card],
    table: int,
    lying: list[list[int]],
    plays: list[Play],
    draw: Callable[[], float],
) -> tuple[Card, Capture | None]:
    """Chooses as the robot `greedy` does, and takes the card out of the hand."""
    most = 0
    best: list[tuple[Card, Capture | None]] = []
    for card in hand:
        count, _, _, mask, by_table = plays[card]
        for capture in by_table[table & mask]:
            if capture:
                won = count
                for rank, place in capture[1]:
                    won += lying[rank][place]
                gain = _WORTH[won & _SCORING]
                if gain > most:
                    most = gain
                    best = [(card, capture)]
                elif gain == most:
                    best.append((card, capture))
    if not best:
        least = 1000
        for card in hand:
            worth = _WORTH[plays[card][0] & _SCORING]
            if worth < least:
                least = worth
                best = [(card, None)]
            elif worth == least:
                best.append((card, None))
    chosen = best[floor(draw() * len(best))]
    hand.remove(chosen[0])
    return chosen
