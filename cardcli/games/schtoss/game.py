"""Schtoss, as the rest of cardcli sees it."""

import json
from collections.abc import Callable
from dataclasses import replace
from itertools import takewhile
from typing import Self

from cardcli.cards import CARD, Cards
from cardcli.engine import game
from cardcli.engine.game import BankingGame, Chips, Names, Packs
from cardcli.errors import BadInput
from cardcli.games.schtoss import instructions
from cardcli.games.schtoss.display import SchtossDisplay
from cardcli.games.schtoss.moves import Move, listed_moves
from cardcli.games.schtoss.robots import flat, house, random, strict
from cardcli.games.schtoss.rules import PACKS, Rules
from cardcli.games.schtoss.state import REMEMBERED_ROUNDS, State
from cardcli.games.schtoss.view import Bet, View


class Schtoss(BankingGame):
    """The banking game of Pushkin's Queen of Spades."""

    name = "schtoss"
    spellings = ("Shtoss", "Stoss", "Штосс")
    summary = "Pushkin's banking game, for a croupier and one to eight punters"
    rules_type = Rules
    rules: Rules
    move_type = Move
    columns = ("role", "bets", "staked", "purse")

    robots = {"random": random, "flat": flat}  # noqa: RUF012
    croupiers = {"house": house, "strict": strict, "random": random}  # noqa: RUF012
    filler = opponent = "flat"
    house = "house"
    house_ignores = {"limit": "strict"}  # noqa: RUF012

    typing_help = instructions.TYPING_HELP
    starter_bot = instructions.STARTER_BOT

    def seats_for(self, players: int) -> int:
        if players > 9:
            raise BadInput(f"Schtoss seats a croupier and 1 to 8 punters: 2 to 9, not {players}")
        return max(players, 2)

    def pack(self) -> Cards:
        return PACKS[self.rules.pack]

    def packs_per_game(self) -> int:
        return self.rules.rounds

    def chips(self) -> Chips:
        return Chips(self.rules.bank, self.rules.purse, self.rules.min_stake)

    def one_round(self) -> Self:
        return type(self)(replace(self.rules, rounds=1))

    def start(self, names: Names, packs: Packs) -> tuple[State, SchtossDisplay]:
        rules = self.rules
        state = State(rules, self.purses or [rules.bank] + [rules.purse] * (len(names) - 1), packs)
        return state, SchtossDisplay(state, names)

    def how_to_play(self, short: bool = False) -> str:
        return instructions.in_short(self.rules) if short else instructions.in_full(self.rules)

    def how_to_bank(self) -> str:
        return instructions.for_the_croupier(self.rules)

    def hint(self, view_json: str, names: Names = ()) -> str:
        return instructions.hint(self.rules)

    def view_from_json(self, text: str) -> View:
        fields = json.loads(text)
        fields.update(
            stakes=tuple(fields["stakes"]),
            history=tuple(Bet(**bet | {"card": CARD[bet["card"]]}) for bet in fields["history"]),
            moves=listed_moves(fields["phase"], self.rules.pack, self.rules.min_stake),
            rules=self.rules,
        )
        return View(**fields)

    def changes(self, state: game.State, since: int) -> str:
        """Send the view with only its latest bets. A cut or a leaving punter ends a round."""
        assert isinstance(state, State)
        cuts = sum(move.action == "cut" for _, move in state.log[since:])
        oldest = state.round - cuts - len(state.gone)
        view = state.view(state.turn or 0)
        latest = takewhile(lambda bet: bet.round >= oldest, reversed(view.history))
        return view._replace(history=tuple(latest)[::-1], moves=()).to_json()

    def view_updater(self, first_view_json: str) -> Callable[[str], View]:
        history = self.view_from_json(first_view_json).history

        def next_view(changes: str) -> View:
            nonlocal history
            view = self.view_from_json(changes)
            known = history[-1].round if history else 0
            history += tuple(bet for bet in view.history if bet.round > known)
            while history and history[0].round < view.round - REMEMBERED_ROUNDS:
                history = history[1:]
            return view._replace(history=history)

        return next_view


GAME = Schtoss
