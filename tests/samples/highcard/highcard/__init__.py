"""A whole game for cardcli. Two players each play a card, and the higher card scores a point."""

import json
from dataclasses import dataclass
from typing import NamedTuple

from cardcli.engine import (
    BadInput,
    Card,
    Display,
    Game,
    HouseRules,
    IllegalMove,
    parse_card,
    rule,
    spell,
)


@dataclass(frozen=True)
class Rules(HouseRules):
    low_wins: bool = rule(False, "The lower card wins a trick.")


class View(NamedTuple):
    """A bot gets this, so it must hold nothing that its seat may not know."""

    seat: int
    moves: tuple[Card, ...]
    led: tuple[Card, ...]  # the other player's card in this trick, if there is one yet

    def to_json(self):
        moves = [str(card) for card in self.moves]
        led = [str(card) for card in self.led]
        return json.dumps({"seat": self.seat, "moves": moves, "led": led})


class State:
    def __init__(self, pack, rules):
        self.rules = rules
        self.hands = [sorted(pack[:3]), sorted(pack[3:6])]
        self.led = ()
        self.tricks = [0, 0]
        self.log = []
        self.turn = 0

    def view(self, seat):
        return View(seat, tuple(self.hands[seat]), self.led)

    def card_in_hand(self, text):
        card = parse_card(text)
        if card not in self.hands[self.turn]:
            raise IllegalMove(f"{card} is not in your hand")
        return card

    def apply(self, move):
        card = self.card_in_hand(str(move))
        self.hands[self.turn].remove(card)
        self.log.append((self.turn, card))
        if self.led:
            best = min if self.rules.low_wins else max
            winner = 1 if best(self.led[0], card) == card else 0
            self.tricks[winner] += 1
            self.led = ()
        else:
            self.led = (card,)
        self.turn = 1 - self.turn if any(self.hands) else None

    def forfeit(self, seat):
        """cardcli gives the seat a score of 0, and a built-in plays the rest of its cards."""

    def scores(self):
        return list(self.tricks)

    def details(self):
        return [(), ()]


class HighCardDisplay(Display):
    def __init__(self, state, names):
        self.state = state
        self.names = names

    def table(self, seat):
        table = f"On the table: {spell(self.state.led) or 'nothing'}"
        if seat is None:
            return table
        return f"{table}\nYour hand: {spell(self.state.hands[seat])}"

    def last_move(self):
        seat, card = self.state.log[-1]
        return f"{self.names[seat]} played {card}."

    def result(self):
        first, second = self.state.tricks
        return f"Tricks: {first} to {second}."

    def numbered_moves(self):
        return [str(card) for card in self.state.hands[self.state.turn]]

    def read(self, line, about):
        return str(self.state.card_in_hand(line))


def lowest(view, rng):
    """Always plays its lowest card."""
    return min(view.moves)


class HighCard(Game):
    name = "highcard"
    summary = "Three cards each. The higher card wins a trick."
    move_type = Card
    top_score = 3
    rules_type = Rules
    robots = Game.robots | {"lowest": lowest}
    typing_help = "Type one of your cards, such as 10D or QS."

    def seats_for(self, players):
        if players > 2:
            raise BadInput("highcard is for two players")
        return 2

    def start(self, names, packs):
        state = State(packs(0), self.rules)
        return state, HighCardDisplay(state, names)

    def view_from_json(self, text):
        fields = json.loads(text)
        moves = tuple(map(parse_card, fields["moves"]))
        led = tuple(map(parse_card, fields["led"]))
        return View(fields["seat"], moves, led)

    def how_to_play(self, short=False):
        better = "lower" if self.rules.low_wins else "higher"
        return (
            f"Each player has three cards, and plays one in each trick. The {better} card scores "
            "a point.\nAces are low. Within a rank, the order from low to high is S, H, D, C."
        )


GAME = HighCard
