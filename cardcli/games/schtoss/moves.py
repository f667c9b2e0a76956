"""A move and its notation."""

from dataclasses import dataclass
from functools import cache, total_ordering

from cardcli.cards import CARD, RANKS, Card, as_card, parse_rank
from cardcli.errors import BadInput, IllegalMove
from cardcli.games.schtoss.rules import PACKS
from cardcli.parse import whole
from cardcli.wording import brief

ACTIONS = ("leave", "refuse", "accept", "cut", "stake")


@total_ordering
@dataclass(frozen=True, slots=True, repr=False, init=False)
class Move:
    """`stake` has a card and an amount, `cut` an amount, and the rest neither."""

    action: str
    card: Card | None
    amount: int | None

    def __init__(self, action: str, card: Card | str | None = None, amount: int | None = None):
        settle = object.__setattr__  # the way to fill in a frozen dataclass
        settle(self, "action", action)
        settle(self, "card", None if card is None else _card(card))
        settle(self, "amount", amount)

    def _key(self) -> tuple[int, int, int]:
        return ACTIONS.index(self.action), self.card or 0, self.amount or 0

    def __hash__(self) -> int:
        return hash(self._key())  # text and None hash differently in each process

    def __lt__(self, other: "Move") -> bool:
        return self._key() < other._key()

    def __repr__(self) -> str:
        head = self.card if self.action == "stake" else self.action
        return str(head) if self.amount is None else f"{head} {self.amount}"


def _card(card: Card | str) -> Card:
    """A rank alone stands for its spade."""
    rank = parse_rank(card) if isinstance(card, str) else None
    return CARD[RANKS[rank] + "S"] if rank else as_card(card)


LEAVE = Move("leave")
REFUSE = Move("refuse")
ACCEPT = Move("accept")


@cache
def listed_moves(phase: str, pack: int, min_stake: int) -> tuple[Move, ...]:
    if phase == "stake":
        return (LEAVE, *(Move("stake", card, min_stake) for card in PACKS[pack]))
    if phase == "cut":
        return tuple(Move("cut", None, depth) for depth in range(1, pack))
    return REFUSE, ACCEPT


def parse_move(text: str, min_stake: int) -> Move:
    head, *rest = text.lower().split() or [""]
    if head in ("leave", "refuse", "accept") and not rest:
        return Move(head)
    if head == "cut" and len(rest) == 1:
        return Move("cut", None, _number(rest[0], "the cut"))
    try:
        card = _card(head)
    except IllegalMove:
        raise IllegalMove(f"`{brief(head)}` is not a card") from None
    if len(rest) > 1:
        raise IllegalMove("a stake is one number")
    return Move("stake", card, _number(rest[0], "a stake") if rest else min_stake)


def _number(text: str, what: str) -> int:
    try:
        return whole(text, what, -(10**18), 10**18)
    except BadInput as error:
        raise IllegalMove(str(error)) from None
