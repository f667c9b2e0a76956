"""Koltsina, as the rest of cardcli sees it."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

from cardcli.cards import spell
from cardcli.errors import BadInput
from cardcli.game import Game, Names, Packs, random
from cardcli.games.koltsina import coach, text, typed, wire
from cardcli.games.koltsina.expert import expert
from cardcli.games.koltsina.moves import Move
from cardcli.games.koltsina.positions import position
from cardcli.games.koltsina.robots import WORTH, greedy
from cardcli.games.koltsina.rules import POINTS, Haul, Rules
from cardcli.games.koltsina.state import State, View

STARTER = '''\
"""Takes as many cards as it can. Try valuing spades, 2S and 10D too."""

from random import Random

from cardcli.games.koltsina import Move, View


def choose(view: View, rng: Random) -> Move:
    # The view also has hand, table, piles, unseen, stock, history and sample(rng).
    return max(view.moves, key=lambda move: len(move.take))
'''


class Koltsina(Game):
    name = "koltsina"
    spellings = ("Kontsina", "Kolitsina", "Κολτσίνα", "Κοντσίνα")
    summary = "a Greek fishing game for two or four"
    rules = Rules
    move = Move
    columns = Haul._fields
    top_score = sum(POINTS)

    robots = {"random": random, "greedy": greedy, "expert": expert}  # noqa: RUF012
    filler = stand_in = "greedy"
    opponent = "expert"

    typing_help = text.TYPING_HELP
    starter = STARTER
    in_short = staticmethod(text.in_short)
    sheet = staticmethod(text.sheet)
    picture = staticmethod(text.picture)
    narrate = staticmethod(text.narrate)
    closing = staticmethod(text.closing)
    encode = staticmethod(wire.encode)
    decode = staticmethod(wire.decode)
    encode_changes = staticmethod(wire.encode_changes)
    decode_changes = staticmethod(wire.decode_changes)
    read = staticmethod(typed.read)

    def table_for(self, players: int, rules: Rules) -> int:
        if players > 4:
            raise BadInput(f"Koltsina is for 2 or 4 players, not {players}")
        return 4 if players > 2 or rules.teams else 2

    def sides(self, seats: int, rules: Rules) -> tuple[int, ...]:
        return (0, 1, 0, 1) if rules.teams else tuple(range(seats))

    def check_params(self, robot: str, params: Mapping[str, Any]) -> None:
        if robot == "expert" and "effort" in params:
            try:
                expert(
                    position("AS"), Random(0), params["effort"]
                )  # a forced move takes no thought
            except ValueError as error:
                raise BadInput(str(error)) from None

    def start(self, seats: int, rules: Rules, packs: Packs, purses: Sequence[int] | None) -> State:
        return State.dealt(packs(0), seats, rules)

    def question(self, view: View) -> str:
        return f"Your move [{spell(view.hand)}]"

    def offered(self, view: View) -> list[Move]:
        worth = WORTH[view.rules.suit].__getitem__
        captures = [move for move in view.moves if move.take]
        return sorted(captures, key=lambda move: -sum(map(worth, (move.card, *move.take))))

    def choices(self, view: View) -> str:
        return f"Nothing can be captured. Drop one of {spell(view.hand)} by typing it."

    def is_new_round(self, state: State) -> bool:
        return text.just_dealt(state)

    def face_up(self, state: State, names: Names) -> str:
        return text.face_up(state, names)

    def position(
        self, hand: str, table: str, piles: Sequence[str], seats: int, rules: Rules
    ) -> View:
        return position(hand, table, piles or None, seats, rules)

    def advice(self, view: View, rng: Random, **params: Any) -> list[tuple[Move, float, str]]:
        return coach.advice(view, rng, **params)

    def hint(self, view: View, rng: Random) -> str:
        return coach.hint(view, rng)


GAME = Koltsina()
