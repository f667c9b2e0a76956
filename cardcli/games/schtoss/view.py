"""What one seat knows, which is also enough to tell whether its move is legal."""

import json
from typing import NamedTuple

from cardcli.cards import Card
from cardcli.errors import IllegalMove
from cardcli.games.schtoss.moves import Move, parse_move
from cardcli.games.schtoss.rules import PACKS, Rules

_WANTED = {
    "stake": (("stake", "leave"), "name a card and a stake, as in `7 50`, or `leave`"),
    "accept": (("accept", "refuse"), "the croupier must `accept` or `refuse` the stake"),
    "cut": (("cut",), "it is time to cut the pack, as in `cut 17`"),
}


class Bet(NamedTuple):
    """A stake that has been settled, and what the punter gained or lost."""

    round: int
    seat: int
    card: Card
    stake: int
    net: int


class View(NamedTuple):
    """What one seat knows. It is a copy: nothing in it leads back to the game."""

    seat: int
    phase: str
    round: int
    purse: int  # the croupier's is the bank
    bank: int
    min_stake: int
    max_stake: int
    stakes: tuple[int, ...]
    asking: int | None
    refused: bool
    history: tuple[Bet, ...]
    moves: tuple[Move, ...]
    rules: Rules

    def to_json(self) -> str:
        as_text = {
            "history": [bet._asdict() | {"card": str(bet.card)} for bet in self.history],
            "moves": list(map(str, self.moves)),
            "rules": dict(self.rules),
        }
        return json.dumps(self._asdict() | as_text)


def legal(view: View, answer: Move | str) -> Move:
    """Return the answer as a move, or raise IllegalMove if the seat to move may not make it."""
    actions, wanted = _WANTED[view.phase]
    try:
        move = parse_move(str(answer), view.min_stake)
    except IllegalMove as error:
        raise IllegalMove(f"{error}; {wanted}" if view.phase == "stake" else wanted) from None
    amount = move.amount or 0
    pack = view.rules.pack
    if move.action not in actions:
        raise IllegalMove(wanted)
    if move.action == "cut" and not 1 <= amount < pack:
        raise IllegalMove(f"a cut moves 1 to {pack - 1} cards")
    if move.action == "stake":
        if move.card not in PACKS[pack]:
            raise IllegalMove(f"a pack of {pack} has no {move.card}")
        if amount < view.min_stake:
            raise IllegalMove(f"the minimum stake is {view.min_stake:,}")
        if amount > view.purse:
            raise IllegalMove(f"your purse holds only {view.purse:,}")
        if view.refused and amount > view.rules.limit:
            raise IllegalMove(f"after a refusal a stake is at most {view.rules.limit:,}")
        if amount > view.max_stake:
            raise IllegalMove(f"the bank can cover only {view.max_stake:,}")
    return move
