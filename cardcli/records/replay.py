"""Plays a recorded game through the rules again."""

import sys
from collections.abc import Iterator

from cardcli.cards import CARD, Cards
from cardcli.engine import plug_in
from cardcli.engine.game import BankingGame, Game, Packs
from cardcli.engine.referee import Outcome, Referee, judge
from cardcli.errors import BadInput, Fault, RunFailed
from cardcli.records.format import MISSHAPEN, Discrepancy, RecordedGame
from cardcli.settings.deck import whole_pack

_DAMAGED = "its packs, purses or moves are damaged"


class Replay:
    """A Replay plays one recorded game. It raises a Discrepancy where the game does not hold."""

    def __init__(self, game: Game, recorded: RecordedGame, dealt: Packs | None = None) -> None:
        """If `dealt` is given, the record must hold the packs that it deals."""
        self.game = game
        self.recorded = recorded
        self.dealt = dealt
        try:
            self._packs = list(reversed(recorded.packs))
            if recorded.purses is not None and isinstance(game, BankingGame):
                if [type(purse) for purse in recorded.purses] != [int] * len(recorded.players):
                    raise TypeError
                game = game.with_purses(recorded.purses)
            self.referee = Referee(game, recorded.players, self._next_pack, labels=recorded.labels)
        except MISSHAPEN as error:
            raise self._discrepancy(error) from None

    def _next_pack(self, place: int) -> Cards:
        if not self._packs:
            raise BadInput("a pack is missing")
        try:
            cards = tuple(map(CARD.__getitem__, self._packs.pop()))
        except MISSHAPEN:  # This passes through the game's code, and must not seem to be its own.
            raise BadInput(_DAMAGED) from None
        pack = whole_pack(cards, self.game.pack())
        if self.dealt and pack != self.dealt(place):
            raise BadInput("its pack is not the one that the record's seed deals")
        return pack

    def play_to(self, moves: int, before_fault_of: int | None = None) -> int | None:
        """Play on until so many moves are made. Return the seat to move, or None at the end.

        A fault at that point is played too, unless it is by the seat `before_fault_of`.
        """
        referee = self.referee
        recorded = self.recorded
        state = referee.state
        try:
            while state.turn is not None:
                seat = state.turn
                made = len(state.log)
                kind = recorded.faults[seat]
                if kind and recorded.fault_moves[seat] == made and not referee.faults[seat]:
                    if seat == before_fault_of:
                        return seat
                    referee.forfeit(seat, kind, recorded.causes[seat])
                    continue
                if made == len(recorded.moves):
                    raise BadInput(f"its moves stop after {made}, before the game is over")
                if recorded.moves[made][0] != seat:
                    raise BadInput(f"move {made + 1} is not by seat {seat}, whose turn it is")
                if made >= moves:
                    return seat
                referee.move(str(recorded.moves[made][1]))
            self._check_nothing_is_left()
        except Fault as fault:
            problem = f"move {len(state.log) + 1} is illegal: {fault.cause}"
            raise self._discrepancy(BadInput(problem)) from None
        except MISSHAPEN as error:
            raise self._discrepancy(error) from None
        return None

    def _check_nothing_is_left(self) -> None:
        recorded = self.recorded
        if len(recorded.moves) > len(self.referee.state.log) or self._packs:
            raise BadInput("moves or packs are left over when the game has ended")
        faults = zip(recorded.faults, recorded.fault_moves, strict=True)
        has_stray_move = any(made is not None and not kind for kind, made in faults)
        if has_stray_move or tuple(sorted(self.referee.forfeits)) != recorded.forfeits():
            raise BadInput("a fault is not at a turn of the seat that made it")

    def turns(self) -> Iterator[int]:
        """Yield the seat to move before each move, a stand-in's too."""
        seat = self.play_to(0)
        while seat is not None:
            yield seat
            seat = self.play_to(len(self.referee.state.log) + 1)

    def finish(self) -> Referee:
        """Play the game to its end."""
        self.play_to(sys.maxsize)
        return self.referee

    def verify(self) -> Referee:
        """Play the game to its end, and check the recorded scores too."""
        scores = self.finish().scores()
        recorded = list(self.recorded.scores)
        if scores != recorded:
            problem = f"its moves score {scores}, but the record says {recorded}"
            raise self._discrepancy(BadInput(problem))
        return self.referee

    def _discrepancy(self, error: Exception) -> Discrepancy | RunFailed:
        if not isinstance(error, BadInput) and plug_in.has_raised(self.game, error):
            return plug_in.failed(self.game, error)
        problem = error if isinstance(error, BadInput) else _DAMAGED
        where = self.recorded.where
        number = self.recorded.number
        return Discrepancy(f"{where}: game {number} does not hold: {problem}")


def outcome_of(game: Game, recorded: RecordedGame, details: bool) -> Outcome:
    """Return the outcome, with the scores as recorded. Only `details` and stakes need a replay."""
    number = recorded.number
    deal = recorded.deal
    players = recorded.players
    scores = recorded.scores
    faults = recorded.faults
    results = judge(game, scores, faults)
    sides = game.sides(len(players))
    outcome = Outcome(number, deal, players, sides, scores, results, faults, moves=recorded.moves)
    if any(faults):
        outcome = outcome._replace(forfeits=recorded.forfeits())
    if not details and not game.has_bank:
        return outcome
    replayed = Replay(game, recorded).finish().outcome(number, deal)
    return replayed._replace(scores=scores, results=results, moves=recorded.moves)
