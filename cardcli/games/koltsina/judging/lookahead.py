"""Playing a move out to the round's end, against guessed hands.

It is `expert`'s method, on plain integers for speed. In the last round, each seat also plans
its last two cards.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import islice
from random import Random
from typing import NamedTuple

from cardcli.cards import PACK, Card
from cardcli.engine.seeds import shuffled
from cardcli.games.koltsina.captures import GROUPS, TAKEN_BY, as_bits, groups_on
from cardcli.games.koltsina.expert.evaluation import layout, total
from cardcli.games.koltsina.expert.inference import guessed_hands
from cardcli.games.koltsina.judging.outlook import Outlook, at_the_end, between_rounds, cards_in
from cardcli.games.koltsina.moves import Move
from cardcli.games.koltsina.robots import WORTH
from cardcli.games.koltsina.state import View

_MOST_SUMS = 12  # that are weighed for one card, the largest first
_SINGLES = (1 << len(PACK)) - 1  # the groups of one card
_GROUP_BITS = list(map(as_bits, GROUPS))

Play = tuple[Card, int]  # a card, and the set that it takes
Hand = tuple[Card, ...]


class Position(NamedTuple):
    """A game with nothing hidden in this round. Hands go round from the seat to move."""

    seat: int
    hands: tuple[Hand, ...]
    table: int
    won: tuple[int, ...]  # by side
    last: int | None  # the side that captured last


class End(NamedTuple):
    """Where one playout stopped."""

    outlook: Outlook
    won: int  # by the viewer's side
    captured_last: bool


class Trial(NamedTuple):
    """What came of one move, over all the guesses."""

    outlook: Outlook
    ends: Sequence[End] = ()
    follow_ups: Mapping[Play, int] = {}  # the viewer's next move


class _Richest(dict[int, tuple[int, int]]):
    """By rank, for one table: the worth and the set of its richest capture, or zeros."""

    def __init__(self, suit: str, table: int) -> None:
        self.worth = WORTH[suit]
        self.groups = groups_on(table)

    def __missing__(self, rank: int) -> tuple[int, int]:
        best = 0, 0
        groups = self.groups & TAKEN_BY[rank]
        tried = 0
        while groups:
            number = groups.bit_length() - 1
            take = _GROUP_BITS[number]
            best = max(best, (sum(map(self.worth.__getitem__, cards_in(take))), take))
            tried += 1
            groups ^= 1 << number
            if tried == _MOST_SUMS:
                groups &= _SINGLES
        self[rank] = best
        return best


_richest_on = lru_cache(maxsize=1 << 12)(_Richest)


class Lookahead:
    """Tries each move against the same guesses."""

    def __init__(self, view: View, guesses: int, rng: Random) -> None:
        self.view = view
        self.suit = view.rules.suit
        self.worth = WORTH[self.suit]
        self.layout = layout(view)
        self.seats = len(view.piles)
        self.sides = 2 if view.rules.teams else self.seats
        self.side = view.seat % self.sides
        self.exact = 0 if view.stock else 2  # cards in a hand, from which on it is not greedy
        won = tuple(sum(map(as_bits, view.piles[side :: self.sides])) for side in range(self.sides))
        last = None if view.last_capturer is None else view.last_capturer % self.sides
        table = as_bits(view.table)
        self.starts = []
        for guess in islice(guessed_hands(view, rng), guesses):
            # Among equal moves a seat plays its first card, so hands come in any order.
            others = [guess.get((view.seat + n) % self.seats, ()) for n in range(1, self.seats)]
            hands = tuple(shuffled(view.hand, rng)), *map(tuple, others)
            self.starts.append(Position(view.seat, hands, table, won, last))

    def trial(self, move: Move) -> Trial:
        """Guesses that leave the same options share a follow-up, so none is chosen by peeking."""
        tried: defaultdict[object, list[list[tuple[Play, End]]]] = defaultdict(list)
        play = move.card, as_bits(move.take)
        for start in self.starts:
            game = self._after(start, play)
            if len(self.view.hand) <= max(self.exact, 1):
                tried[None].append([((move.card, 0), self._end(game))])
                continue
            for _ in range(self.seats - 1):
                game = self._after(game, self._greedy(game))
            options = sorted(self._options(game))
            ends = [(option, self._end(self._after(game, option))) for option in options]
            tried[tuple([(card, not take) for card, take in options])].append(ends)
        chosen: list[tuple[Play, End]] = []
        points = 0.0
        for rows in tried.values():
            by_option = list(zip(*rows, strict=True))
            chosen += max(by_option, key=lambda each: total([e.outlook.worth for _, e in each]))
            points += max(total([end.outlook.points for _, end in each]) for each in by_option)
        plays, ends_reached = zip(*chosen, strict=True)
        sums = map(total, zip(*(end.outlook for end in ends_reached), strict=True))
        outlook = Outlook(*(each / len(chosen) for each in sums))
        return Trial(outlook._replace(points=points / len(chosen)), ends_reached, Counter(plays))

    def _after(self, game: Position, play: Play) -> Position:
        seat, hands, table, won, last = game
        card, take = play
        hand = hands[0]
        place = hand.index(card)
        if take:
            last = seat % self.sides
            won = (*won[:last], won[last] | take | 1 << card, *won[last + 1 :])
        hands = *hands[1:], hand[:place] + hand[place + 1 :]
        fields = (seat + 1) % self.seats, hands, table ^ (take or 1 << card), won, last
        return tuple.__new__(Position, fields)  # twice as quick as calling Position

    def _greedy(self, game: Position) -> Play:
        richest = _richest_on(self.suit, game.table)
        most = -1000
        for card in game.hands[0]:
            taken, take = richest[card >> 2]
            gain = taken + self.worth[card] if take else -self.worth[card]
            if gain > most:
                most = gain
                best = card, take
        return best

    def _options(self, game: Position) -> list[Play]:
        """For each card, its richest capture and its drop. A last card captures if it can."""
        richest = _richest_on(self.suit, game.table)
        may_decline = len(game.hands[0]) > 1 and not self.view.rules.must_capture
        options = []
        for card in game.hands[0]:
            take = richest[card >> 2][1]
            options += [(card, take), (card, 0)] if take and may_decline else [(card, take)]
        return options

    def _end(self, game: Position) -> End:
        while len(game.hands[0]) > self.exact:
            game = self._after(game, self._greedy(game))
        if not self.view.stock:
            outlooks, won, last = self._best_play(game)
            return End(outlooks[self.side], won, last == self.side)
        outlook = between_rounds(self.layout, self.suit, self.side, game.won, game.table)
        return End(outlook, game.won[self.side], game.last == self.side)

    def _best_play(self, game: Position) -> tuple[tuple[Outlook, ...], int, int | None]:
        """To the game's end. Each seat plays its last two cards in the order best for its side."""
        if len(game.hands[0]) < 2:
            return self._last_cards(game)
        richest = _richest_on(self.suit, game.table)
        first, second = ((card, richest[card >> 2][1]) for card in game.hands[0])
        side = game.seat % self.sides
        one = self._best_play(self._after(game, first))
        other = self._best_play(self._after(game, second))
        return one if one[0][side][:2] >= other[0][side][:2] else other

    def _last_cards(self, game: Position) -> tuple[tuple[Outlook, ...], int, int | None]:
        """Each side's outlook, what the viewer's has won, and who captured last."""
        seat, hands, table, piles, last = game
        won = list(piles)
        for (card,) in filter(None, hands):
            if take := _richest_on(self.suit, table)[card >> 2][1]:
                last = seat % self.sides
                won[last] |= take | 1 << card
            table ^= take or 1 << card
            seat += 1
        if last is not None:
            won[last] |= table
        return at_the_end(self.suit, won), won[self.side], last
