"""Recorded games, read back: their outcomes, and their moves played through the rules again."""

from collections.abc import Callable
from typing import Any

from cardcli import games
from cardcli.cards import CARD, Cards
from cardcli.engine import Outcome, Referee, judge
from cardcli.errors import BadInput, IllegalMove, at, brief
from cardcli.files.deck import whole_pack
from cardcli.files.record import Json
from cardcli.values import printable

_KINDS = (None, "timeout", "crash", "illegal")
_MISSHAPEN = (KeyError, TypeError, ValueError, AttributeError, IndexError, OverflowError)


class Discrepancy(BadInput):
    """A recorded game that the rules would not have given."""


class Recorded:
    """What a record's header says, and the way to read its games."""

    def __init__(self, header: Json, path: str) -> None:
        with at(f"{path}:1"):
            try:
                self.game = games.find(header["game"])
                self.rules = self.game.rules.of(header["rules"])
                self.seats = self.game.table_for(int(header["seats"]), self.rules)
                listed = [each for each in header["players"] if isinstance(each, dict)]
                self.unranked = {str(each["name"]) for each in listed if each.get("filler")}
                self.ranked = {str(each["name"]) for each in listed} - self.unranked
            except BadInput:
                raise
            except _MISSHAPEN:
                raise BadInput("the header is damaged; restore it from a copy") from None
        self.seed = str(header.get("seed"))

    def outcome(self, line: Json, where: str, details: bool) -> Outcome:
        """With the scores as recorded. Only `details`, and stakes, need the moves replayed."""
        self._check_shape(line, where)
        names, scores, faults = (tuple(line[key]) for key in ("players", "scores", "faults"))
        sides = self.game.sides(len(names), self.rules)
        results = judge(self.game, sides, scores, faults)
        outcome = Outcome(line["game"], line["deal"], names, sides, scores, results, faults)
        if not details and self.game.top_score is not None:
            return outcome
        state = self.replay(line, where).state
        return outcome._replace(details=tuple(state.details()), risks=self.game.risks(state))

    def _check_shape(self, line: Json, where: str) -> None:
        try:
            names, scores = line["players"], line["scores"]
            sound = (
                type(line["game"]) is type(line["deal"]) is int
                and type(names) is list
                and len(names) == self.game.table_for(len(names), self.rules) <= self.seats
                and len(names) == len(scores) == len(line["faults"]) == len(line["fault_moves"])
                and printable(joined := "".join(names)) == joined
                and all(type(score) is int and abs(score) < 10**18 for score in scores)
                and all(kind in _KINDS for kind in line["faults"])
            )
        except _MISSHAPEN:
            sound = False
        if not sound:
            raise Discrepancy(f"{where}: this is not a game of this record; restore the line")

    def replay(
        self, line: Json, where: str, watch: Callable[[Referee, int | None], None] | None = None
    ) -> Referee:
        """`watch` is called after the deal, after each move, and with the seat of each forfeit."""
        self._check_shape(line, where)
        try:
            return self._replay(line, watch)
        except (BadInput, IllegalMove) as error:
            problem = str(error)
        except _MISSHAPEN:
            problem = "its packs, purses or moves are misshapen"
        raise Discrepancy(f"{where}: game {line['game']} does not hold: {problem}")

    def verify(self, line: Json, where: str) -> None:
        scores = self.replay(line, where).state.scores()
        if scores != line["scores"]:
            raise Discrepancy(
                f"{where}: game {line['game']} does not hold: its moves score {scores}, "
                f"but the record says {line['scores']}"
            )

    def _replay(self, line: Json, watch: Callable[[Referee, int | None], None] | None) -> Referee:
        packs = list(reversed(line["packs"]))

        def draw(_: int) -> Cards:
            if not packs:
                raise BadInput("a pack is missing")
            return whole_pack(tuple(map(CARD.__getitem__, packs.pop())), self.game.pack(self.rules))

        purses: Any = line.get("purses")
        if purses is not None and list(map(type, purses)) != [int] * len(line["players"]):
            raise TypeError
        referee = Referee(self.game, self.rules, line["players"], draw, purses)
        state, moves, due = referee.state, line["moves"], list(line["fault_moves"])
        if watch:
            watch(referee, None)
        while (seat := state.turn) is not None:
            made, forfeit = len(state.log), None
            if due[seat] == made and line["faults"][seat]:
                referee.forfeit(seat, line["faults"][seat])
                due[seat], forfeit = None, seat
            elif made == len(moves):
                raise BadInput(f"its moves stop after {made}, before the game is over")
            elif moves[made][0] != seat:
                raise BadInput(f"move {made + 1} is not by seat {seat}, whose turn it is")
            else:
                try:
                    state.apply(str(moves[made][1]))
                except IllegalMove as error:
                    move = brief(str(moves[made][1]))
                    raise BadInput(f"move {made + 1}, `{move}`, is illegal: {error}") from None
            if watch:
                watch(referee, forfeit)
        if len(moves) > len(state.log) or packs:
            raise BadInput("moves or packs are left over when the game has ended")
        if (referee.faults, referee.fault_moves) != (line["faults"], line["fault_moves"]):
            raise BadInput("a fault is not at a turn of the seat that made it")
        return referee
