"""Koltsina, as the rest of cardcli sees it."""

from collections.abc import Callable

from cardcli.engine import game
from cardcli.engine.game import Game, Names, Packs, random
from cardcli.errors import BadInput
from cardcli.games.koltsina import encoding, instructions
from cardcli.games.koltsina.display import KoltsinaDisplay
from cardcli.games.koltsina.expert.robot import expert
from cardcli.games.koltsina.moves import Move, parse_move
from cardcli.games.koltsina.robots import easy, greedy, medium
from cardcli.games.koltsina.rules import POINTS, PileCounts, Rules
from cardcli.games.koltsina.state import State, View


class Koltsina(Game):
    """The Greek fishing game."""

    name = "koltsina"
    spellings = ("Kontsina", "Kolitsina", "Κολτσίνα", "Κοντσίνα")
    summary = "a Greek fishing game for two or four"
    rules_type = Rules
    rules: Rules
    move_type = Move
    columns = PileCounts._fields
    top_score = sum(POINTS)

    robots = {  # noqa: RUF012
        "random": random,
        "greedy": greedy,
        "easy": easy,
        "medium": medium,
        "expert": expert,
    }
    filler = "greedy"
    opponent = "expert"
    levels = {"easy": "easy", "medium": "medium", "expert": "expert"}  # noqa: RUF012
    level_spellings = {"hard": "expert"}  # noqa: RUF012
    has_review = True
    hints_help = True

    typing_help = instructions.TYPING_HELP
    starter_bot = instructions.STARTER_BOT

    def seats_for(self, players: int) -> int:
        if players > 4:
            raise BadInput(f"Koltsina is for 2 or 4 players, not {players}")
        return 4 if players > 2 or self.rules.teams else 2

    def sides(self, seats: int) -> tuple[int, ...]:
        return (0, 1, 0, 1) if self.rules.teams else tuple(range(seats))

    def start(self, names: Names, packs: Packs) -> tuple[State, KoltsinaDisplay]:
        state = State.dealt(packs(0), len(names), self.rules)
        return state, KoltsinaDisplay(state, names)

    def how_to_play(self, short: bool = False) -> str:
        return instructions.in_short(self.rules) if short else instructions.in_full(self.rules)

    def hint(self, view_json: str, names: Names = ()) -> str:
        from cardcli.games.koltsina.judging import advice  # late: a match needs no coach

        return advice.hint(self.view_from_json(view_json), names)

    def tutor(self, view: game.View, move: str, names: Names) -> str:
        from cardcli.games.koltsina.judging import advice  # late: a match needs no coach

        assert isinstance(view, View)
        return advice.warning(view, parse_move(move), names)

    def view_from_json(self, text: str) -> View:
        return encoding.view_from_json(text, self.rules)

    def changes(self, state: game.State, since: int) -> str:
        assert isinstance(state, State)
        return encoding.changes(state, since)

    def view_updater(self, first_view_json: str) -> Callable[[str], View]:
        return encoding.view_updater(self.view_from_json(first_view_json))


GAME = Koltsina
