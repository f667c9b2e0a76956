"""The referee of one game, with no I/O, and the short loop around it."""

import reprlib
from collections.abc import Callable, Sequence
from functools import lru_cache
from random import Random
from typing import Any, NamedTuple, Protocol

from cardcli.cards import TEXT, Cards
from cardcli.chance import derive
from cardcli.errors import Fault, IllegalMove, brief
from cardcli.game import Game, Names, Packs
from cardcli.house_rules import HouseRules


class Player(Protocol):
    """A person, a strategy or a program. A bot reports trouble as a Fault from `choose`."""

    def start(self, seat: int, seats: int, rules: HouseRules, seed: str) -> None: ...

    def choose(self, view: Any) -> Any: ...

    def end(self, scores: Sequence[int]) -> None: ...


class Outcome(NamedTuple):
    """All that the tables need of a finished game. Every sequence is by seat."""

    number: int
    deal: int
    players: tuple[str, ...]
    sides: tuple[int, ...]
    scores: tuple[int, ...]
    results: tuple[str, ...]
    faults: tuple[str | None, ...]
    details: tuple[tuple[Any, ...], ...] = ()
    risks: tuple[float, ...] | None = None

    def named(self, result: str) -> list[str]:
        """The players with this result, each once."""
        pairs = zip(self.players, self.results, strict=True)
        return list(dict.fromkeys([name for name, own in pairs if own == result]))

    def verdict(self) -> str:
        winners = self.named("win")
        return f"{' and '.join(winners)} won." if winners else "Nobody won."


@lru_cache(maxsize=1024)
def judge(
    game: Game, sides: tuple[int, ...], scores: tuple[int, ...], faults: tuple[str | None, ...]
) -> tuple[str, ...]:
    out = {side for side, fault in zip(sides, faults, strict=True) if fault}
    return tuple(game.results(scores, sides, out))


def not_a_move(answer: object) -> Fault:
    what = "None" if answer is None else f"the {type(answer).__name__} {reprlib.repr(answer)}"
    return Fault("illegal", f"it returned {brief(what)}, not a move or its text")


class Referee:
    """Passive: says whose turn it is, takes a move or a forfeit, and keeps the log."""

    def __init__(
        self,
        game: Game,
        rules: HouseRules,
        names: Names,
        packs: Packs,
        purses: Sequence[int] | None = None,
    ) -> None:
        self.game, self.rules, self.names, self.purses = game, rules, tuple(names), purses
        self.faults: list[str | None] = [None] * len(names)
        self.fault_moves: list[int | None] = [None] * len(names)
        self._answers = game.move, str
        self.packs: list[Cards] = []
        used = self.packs

        def draw(number: int) -> Cards:
            used.append(packs(number))
            return used[-1]

        self.state = game.start(len(names), rules, draw, purses)

    def move(self, answer: object) -> None:
        """Take a move or its text, or raise an `illegal` Fault."""
        if not isinstance(answer, self._answers):
            raise not_a_move(answer)
        try:
            self.state.apply(answer)
        except IllegalMove as error:
            raise Fault("illegal", f"it played `{brief(str(answer))}`: {error}") from None

    def forfeit(self, seat: int, kind: str) -> None:
        self.faults[seat], self.fault_moves[seat] = kind, len(self.state.log)
        self.state.forfeit(seat)

    def outcome(self, number: int, deal: int) -> Outcome:
        game, state = self.game, self.state
        sides, scores = game.sides(len(self.names), self.rules), tuple(state.scores())
        faults = tuple(self.faults)
        return Outcome(
            number,
            deal,
            self.names,
            sides,
            scores,
            judge(game, sides, scores, faults),
            faults,
            tuple(map(tuple, state.details())),
            game.risks(state),
        )

    def transcript(self, number: int, deal: int) -> dict[str, Any]:
        """The game as a line of a record."""
        return {
            "game": number,
            "deal": deal,
            "players": self.names,
            "packs": [[TEXT[card] for card in pack] for pack in self.packs],
            "moves": [(seat, str(move)) for seat, move in self.state.log],
            "scores": self.state.scores(),
            "faults": self.faults,
            "fault_moves": self.fault_moves,
        } | ({"purses": self.purses} if self.purses else {})


def stand_in(game: Game, seed: str) -> Callable[[Any], Any]:
    robot, rng = {**game.robots, **game.croupiers}[game.stand_in], Random(derive(seed, "stand-in"))
    return lambda view: robot(view, rng)


def play_out(
    referee: Referee,
    players: Sequence[Player],
    seeds: Sequence[str],
    on_fault: Callable[[int, Fault], None],
    on_move: Callable[[], None] | None = None,
) -> None:
    state = referee.state
    for place, player in enumerate(players):
        player.start(place, len(players), referee.rules, seeds[place])
    choosers: list[Callable[[Any], Any]] = [player.choose for player in players]
    while (seat := state.turn) is not None:
        try:
            referee.move(choosers[seat](state.view(seat)))
        except Fault as fault:
            referee.forfeit(seat, fault.kind)
            choosers[seat] = stand_in(referee.game, seeds[seat])
            on_fault(seat, fault)
        else:
            if on_move:
                on_move()
