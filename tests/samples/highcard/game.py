"""Two players, three cards each. The higher card of each trick scores a point."""

import json
from typing import NamedTuple

from cardcli.cards import Card, parse_card, spell
from cardcli.errors import BadInput, IllegalMove
from cardcli.game import Game


class View(NamedTuple):
    seat: int
    moves: tuple


class State:
    def __init__(self, pack):
        self.hands, self.log, self.turn = [sorted(pack[:3]), sorted(pack[3:6])], [], 0

    def view(self, seat):
        return View(seat, tuple(self.hands[seat]))

    def apply(self, move):
        if (card := parse_card(str(move))) not in self.hands[self.turn]:
            raise IllegalMove(f"{card} is not in your hand")
        self.hands[self.turn].remove(card)
        self.log.append((self.turn, card))
        self.turn = 1 - self.turn if any(self.hands) else None

    def forfeit(self, seat):
        pass

    def scores(self):
        won = sum(
            led > reply for (_, led), (_, reply) in zip(self.log[::2], self.log[1::2], strict=True)
        )
        return [won, 3 - won]

    def details(self):
        return [(), ()]


class HighCard(Game):
    name, summary, move, top_score = "highcard", __doc__, Card, 3

    def table_for(self, players, rules):
        if players > 2:
            raise BadInput("highcard is for two")
        return 2

    def start(self, seats, rules, packs, purses):
        return State(packs(0))

    def encode(self, view):
        return json.dumps({"seat": view.seat, "moves": list(map(str, view.moves))})

    def decode(self, fields, rules):
        return View(fields["seat"], tuple(map(parse_card, fields["moves"])))

    def sheet(self, rules):
        return self.summary

    def picture(self, state, seat, names):
        return "" if seat is None else f"Your hand: {spell(state.hands[seat])}"


GAME = HighCard()
