"""Two players, three cards each. The higher card of each trick scores a point."""

import json
from typing import NamedTuple

from cardcli.cards import Card, parse_card, spell
from cardcli.engine.game import Display, Game
from cardcli.errors import BadInput, IllegalMove


class View(NamedTuple):
    seat: int
    moves: tuple

    def to_json(self):
        return json.dumps({"seat": self.seat, "moves": list(map(str, self.moves))})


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


class HighCardDisplay(Display):
    def __init__(self, state, names):
        self.state, self.names = state, names

    def table(self, seat):
        return "" if seat is None else f"Your hand: {spell(self.state.hands[seat])}"

    def last_move(self):
        seat, card = self.state.log[-1]
        return f"{self.names[seat]} played {card}."

    def result(self):
        return "Tricks: {} to {}.".format(*self.state.scores())

    def read(self, line, about):
        if parse_card(line) not in self.state.hands[self.state.turn]:
            raise IllegalMove("that card is not in your hand")
        return line


class HighCard(Game):
    name, summary, move_type, top_score = "highcard", __doc__, Card, 3

    def seats_for(self, players):
        if players > 2:
            raise BadInput("highcard is for two")
        return 2

    def start(self, names, packs):
        state = State(packs(0))
        return state, HighCardDisplay(state, names)

    def view_from_json(self, text):
        fields = json.loads(text)
        return View(fields["seat"], tuple(map(parse_card, fields["moves"])))

    def how_to_play(self, short=False):
        return self.summary


GAME = HighCard
