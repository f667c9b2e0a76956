"""A game in progress (K2 to K10), and the part of it that one seat may know."""

import json
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from random import Random
from typing import NamedTuple

from cardcli.cards import PACK, Card, Cards, Written, as_cards
from cardcli.errors import BadInput, IllegalMove
from cardcli.games.koltsina.core.board import Board, as_set
from cardcli.games.koltsina.core.greedy import GREEDY
from cardcli.games.koltsina.core.playout import playout, shuffled
from cardcli.games.koltsina.moves import Move, legal_moves, parse_move, why_illegal
from cardcli.games.koltsina.rules import HAND, PileCounts, Rules, side_counts, side_scores
from cardcli.wording import brief


@dataclass(slots=True)
class State:
    """A playable game, with nothing hidden. A strategy gets one only from `View.sample`."""

    rules: Rules
    turn: int | None
    hands: list[list[Card]]
    table: list[Card]
    bits: int  # the table again, as a set of cards
    piles: list[Cards]
    stock: Cards
    log: list[tuple[int, Move]]
    last_capturer: int | None = None
    forfeited: tuple[int, ...] = ()

    @classmethod
    def dealt(cls, pack: Cards, seats: int, rules: Rules) -> "State":
        rest = pack[HAND * seats :]
        table = list(rest[:HAND])
        hands = _hands_from(pack, seats)
        return cls(rules, 0, hands, table, as_set(table), [()] * seats, rest[HAND:], [])

    def moves(self) -> tuple[Move, ...]:
        if self.turn is None:
            return ()
        return legal_moves(self.hands[self.turn], self.bits, self.rules)

    def apply(self, move: Move | str) -> None:
        """Make a move for the seat whose turn it is. An illegal one changes nothing."""
        if type(move) is not Move:
            move = parse_move(str(move))
        seat = self.turn
        hands = self.hands
        card = move.card
        needs = move._needs
        if seat is None:
            raise IllegalMove("the game is over")
        hand = hands[seat]
        if needs:
            allowed = self.bits & needs == needs
        else:
            allowed = not self.rules.must_capture or move in self.moves()
        if not allowed or card not in hand:
            raise IllegalMove(why_illegal(move, hand, self.table))
        hand.remove(card)
        self.bits ^= move._flips
        if needs:
            table = self.table
            for taken in move.take:
                table.remove(taken)
            self.piles[seat] += move._won
            self.last_capturer = seat
        else:
            self.table.append(card)
        self.log.append((seat, move))
        self.turn = seat = (seat + 1) % len(hands)
        if not hands[seat]:
            self._end_round()

    def _end_round(self) -> None:
        seats = len(self.hands)
        if len(self.stock) >= HAND * seats:
            self.hands = _hands_from(self.stock, seats)
            self.stock = self.stock[HAND * seats :]
            return
        self.turn = None
        if self.last_capturer is not None:
            self.piles[self.last_capturer] += tuple(self.table)
            self.table = []
            self.bits = 0

    def view(self, seat: int) -> "View":
        try:
            hand = self.hands[seat]
        except (IndexError, TypeError):
            last = len(self.hands) - 1
            raise BadInput(
                f"a seat is a number from 0 to {last}, not {brief(repr(seat))}"
            ) from None
        fields = (
            seat,
            tuple(hand),
            tuple(self.table),
            legal_moves(hand, self.bits, self.rules) if seat == self.turn else (),
            tuple(self.piles),
            len(self.stock),
            self.last_capturer,
            tuple(self.log),
            self.rules,
            self.turn,
        )
        return _new_tuple(View, fields)

    def copy(self) -> "State":
        return State(
            self.rules,
            self.turn,
            list(map(list.copy, self.hands)),
            self.table.copy(),
            self.bits,
            self.piles.copy(),
            self.stock,
            self.log.copy(),
            self.last_capturer,
            self.forfeited,
        )

    def key(self) -> Hashable:
        """Return a value that is equal for equal positions, by whatever moves they came about."""
        hands = tuple(map(as_set, self.hands))
        piles = tuple(map(as_set, self.piles))
        cards = hands, self.bits, piles, self.stock
        return self.rules, self.turn, cards, self.last_capturer, frozenset(self.forfeited)

    def playout(self, rng: Random, policy: str = "random") -> list[int]:
        """Return the final scores of one game played on from here. This state stays as it is.

        `policy` is "random" or "greedy". docs/bots.md says how each draws from `rng`.
        """
        if policy not in ("random", "greedy"):
            raise BadInput(f'`policy` is "random" or "greedy", not {brief(repr(policy))}')
        draw = getattr(rng, "random", None)
        if not callable(draw):
            raise BadInput(f"`rng` must be a random.Random, not {brief(repr(rng))}")
        if self.turn is None:
            return self.scores()
        board = Board(self.rules, self.turn, self.table, self.piles, self.last_capturer)
        greedy = GREEDY[self.rules.scoring_suit] if policy == "greedy" else None
        return self._by_seat(playout(board, self.hands, tuple(self.stock), draw, greedy))

    def scores(self) -> list[int]:
        """Return each seat's points. Before the end, they are for the piles as they stand."""
        return self._by_seat(list(side_scores(*side_counts(self.piles, self.rules))))

    def _by_seat(self, scores_by_side: list[int]) -> list[int]:
        for seat in self.forfeited:
            scores_by_side[seat % len(scores_by_side)] = 0
        return scores_by_side * 2 if self.rules.teams else scores_by_side

    def details(self) -> Sequence[PileCounts]:
        piles_by_side = side_counts(self.piles, self.rules)
        return piles_by_side * 2 if self.rules.teams else piles_by_side

    def forfeit(self, seat: int) -> None:
        self.forfeited += (seat,)


class View(NamedTuple):
    """What one seat knows. It is a copy: nothing in it leads back to the game."""

    seat: int
    hand: Cards
    table: Cards
    moves: tuple[Move, ...]
    piles: tuple[Cards, ...]
    stock: int
    last_capturer: int | None
    history: tuple[tuple[int, Move], ...]
    rules: Rules
    turn: int | None

    @property
    def hand_sizes(self) -> tuple[int, ...]:
        # The seats before the one to move have played one card more.
        turn = self.turn or 0
        size = len(self.hand) + (self.seat < turn)
        return (size - 1,) * turn + (size,) * (len(self.piles) - turn)

    @property
    def unseen(self) -> Cards:
        """The other hands and the stock together, sorted."""
        return tuple(sorted(_WHOLE_PACK.difference(self.hand, self.table, *self.piles)))

    def to_json(self) -> str:
        """The text is put together by hand, since `json` would take three times as long."""
        piles = ",".join(map(_array, self.piles))
        history = ",".join([f'[{seat},"{move._text}"]' for seat, move in self.history])
        moves = ",".join([f'"{move._text}"' for move in self.moves])
        last = "null" if self.last_capturer is None else self.last_capturer
        return (
            f'{{"seat":{self.seat},"hand":{_array(self.hand)},"table":{_array(self.table)},'
            f'"piles":[{piles}],"hand_sizes":{list(self.hand_sizes)},"stock":{self.stock},'
            f'"unseen":{_array(self.unseen)},"last_capturer":{last},"history":[{history}],'
            f'"moves":[{moves}],"rules":{_rules_json(self.rules)}}}'
        )

    def sample(self, rng: Random, hands: Mapping[int, Written] | None = None) -> State:
        """Return a playable game that agrees with this view. Unseen cards are dealt at random.

        `hands` gives other seats the unseen cards that you suppose they hold, some or all.
        """
        held = {seat: list(as_cards(cards)) for seat, cards in (hands or {}).items()}
        table = as_set(self.table)
        placed = table
        for cards in self.hand, *self.piles, *held.values():
            placed |= as_set(cards)
        pool = shuffled(_ALL_CARDS ^ placed, rng.random)
        held[self.seat] = list(self.hand)
        sizes = self.hand_sizes
        dealt = []
        for seat, size in enumerate(sizes):
            hand = held.get(seat, [])
            missing = size - len(hand)
            dealt.append(sorted(hand + pool[:missing]))
            del pool[:missing]
        if len(pool) != self.stock or tuple(map(len, dealt)) != sizes:
            raise ValueError("`hands` takes unseen cards, each once, and no more than a seat holds")
        return State(
            self.rules,
            self.turn,
            dealt,
            list(self.table),
            table,
            list(self.piles),
            tuple(pool),
            list(self.history),
            self.last_capturer,
        )


_quoted = {card: f'"{card}"' for card in PACK}.__getitem__
_WHOLE_PACK = frozenset(PACK)
_ALL_CARDS = as_set(PACK)
_new_tuple = tuple.__new__  # twice as quick as calling View, which is done at every move


def _hands_from(cards: Cards, seats: int) -> list[list[Card]]:
    return [sorted(cards[top : top + HAND]) for top in range(0, HAND * seats, HAND)]


def _array(cards: Cards) -> str:
    return f"[{','.join(map(_quoted, cards))}]"


@cache
def _rules_json(rules: Rules) -> str:
    return json.dumps(dict(rules))
