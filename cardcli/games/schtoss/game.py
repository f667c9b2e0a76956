"""Schtoss, as the rest of cardcli sees it."""

import json
from collections.abc import Sequence
from dataclasses import replace
from itertools import dropwhile, takewhile
from math import hypot
from random import Random
from typing import Any

from cardcli.cards import CARD, Cards
from cardcli.errors import BadInput
from cardcli.game import Game, Packs
from cardcli.games.schtoss import text
from cardcli.games.schtoss.moves import LEAVE, Move, listed
from cardcli.games.schtoss.odds import Odds, odds
from cardcli.games.schtoss.robots import flat, house, random, strict
from cardcli.games.schtoss.rules import PACKS, Rules
from cardcli.games.schtoss.state import REMEMBERED_ROUNDS, State
from cardcli.games.schtoss.view import Bet, View, legal

_SHORT = {"y": "accept", "yes": "accept", "n": "refuse", "no": "refuse"}
STARTER = '''\
"""Stakes the minimum on the seven, and leaves once it is ahead."""

from random import Random

from cardcli.games.schtoss import Move, View


def choose(view: View, rng: Random) -> Move | str:
    # The view also has round, bank, max_stake, stakes, refused and history.
    if view.phase == "cut":
        return rng.choice(view.moves)
    return "leave" if view.purse > view.rules.purse else f"7 {view.min_stake}"
'''


class Schtoss(Game):
    name = "schtoss"
    spellings = ("Shtoss", "Stoss", "Штосс")
    summary = "Pushkin's banking game, for a croupier and one to eight punters"
    rules = Rules
    move = Move
    columns = ("role", "bets", "staked", "purse")

    robots = {"random": random, "flat": flat}  # noqa: RUF012
    croupiers = {"house": house, "strict": strict, "random": random}  # noqa: RUF012
    filler = opponent = "flat"
    stand_in = "house"

    typing_help = text.TYPING_HELP
    starter = STARTER
    in_short = staticmethod(text.in_short)
    sheet = staticmethod(text.sheet)
    picture = staticmethod(text.picture)
    question = staticmethod(text.question)
    narrate = staticmethod(text.narrate)
    closing = staticmethod(text.closing)

    def table_for(self, players: int, rules: Rules) -> int:
        if players > 9:
            raise BadInput(f"Schtoss seats a croupier and 1 to 8 punters: 2 to 9, not {players}")
        return max(players, 2)

    def pack(self, rules: Rules) -> Cards:
        return PACKS[rules.pack]

    def packs_per_game(self, rules: Rules) -> int:
        return rules.rounds

    def start(self, seats: int, rules: Rules, packs: Packs, purses: Sequence[int] | None) -> State:
        return State(rules, purses or [rules.bank] + [rules.purse] * (seats - 1), packs)

    def results(self, scores: Sequence[int], sides: Sequence[int], out: set[int]) -> list[str]:
        return [
            "forfeit" if seat in out else "win" if net > 0 else "loss" if net else "draw"
            for seat, net in enumerate(scores)
        ]

    def risks(self, state: State) -> tuple[float, ...]:
        punters = [
            hypot(*stakes, lost)
            for stakes, lost in zip(state.stakes_settled[1:], state.forfeited[1:], strict=True)
        ]
        # Punters who pick one rank win and lose together, so the bank's risk is the plain sum.
        return sum(punters), *punters

    def encode(self, view: View) -> str:
        as_text = {
            "history": [bet._asdict() | {"card": str(bet.card)} for bet in view.history],
            "moves": list(map(str, view.moves)),
            "rules": dict(view.rules),
        }
        return json.dumps(view._asdict() | as_text)

    def decode(self, fields: dict[str, Any], rules: Rules) -> View:
        rebuilt: dict[str, Any] = {
            "stakes": tuple(fields["stakes"]),
            "history": tuple(Bet(**bet | {"card": CARD[bet["card"]]}) for bet in fields["history"]),
            "moves": listed(fields["phase"], rules.pack, rules.min_stake),
            "rules": rules,
        }
        return View(**fields | rebuilt)

    def encode_changes(self, before: View, view: View) -> str:
        """Without the bets that it has been told of."""
        new = takewhile(lambda bet: bet.round >= before.round, reversed(view.history))
        return self.encode(view._replace(history=tuple(new)[::-1], moves=()))

    def decode_changes(self, before: View, changes: str) -> View:
        view = self.decode(json.loads(changes), before.rules)
        old = dropwhile(lambda bet: bet.round < view.round - REMEMBERED_ROUNDS, before.history)
        return view._replace(history=(*old, *view.history))

    def choices(self, view: View) -> str:
        return f"You can type {text.question(view).partition('[')[2][:-1]}."

    def read(self, view: View, line: str, about: str) -> Move:
        if view.phase == "cut" and line.isdecimal():
            line = f"cut {line}"
        return legal(view, _SHORT.get(line, line) if view.phase == "accept" else line)

    def is_new_round(self, state: State) -> bool:
        return state.log[-1][1].action == "cut"

    def odds(self, rules: Rules, left: int | None, copies: int) -> Odds:
        return odds(rules, left, copies)

    def hint(self, view: View, rng: Random) -> str:
        return text.hint(view)

    def one_round(self, rules: Rules) -> Rules:
        return replace(rules, rounds=1)

    def chips(self, rules: Rules) -> tuple[int, int, int]:
        return rules.bank, rules.purse, rules.min_stake

    def absent(self, view: View) -> Move:
        return LEAVE if view.phase == "stake" else view.moves[len(view.moves) // 2]


GAME = Schtoss()
