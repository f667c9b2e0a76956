"""The referee of one game. It does no I/O, so matches, the lobby and replays share it."""

import reprlib
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from numbers import Integral
from random import Random
from typing import NamedTuple, Protocol, cast

from cardcli.cards import BARE_NUMBER, Cards
from cardcli.engine import plug_in
from cardcli.engine.game import BankingGame, BankingState, Game, Names, Packs
from cardcli.engine.seeds import derive
from cardcli.errors import Fault, IllegalMove
from cardcli.wording import brief, listed, printable


class Forfeit(NamedTuple):
    """A fault as a record keeps it."""

    seat: int
    kind: str
    moves_before: int
    cause: str | None  # the first records kept none


class Outcome(NamedTuple):
    """All that the tables need of a finished game. Every sequence is by seat."""

    number: int
    deal: int
    players: tuple[str, ...]
    sides: tuple[int, ...]
    scores: tuple[int, ...]
    results: tuple[str, ...]
    faults: tuple[str | None, ...]
    details: tuple[tuple[int | str, ...], ...] = ()
    risks: tuple[float, ...] | None = None
    forfeits: tuple[Forfeit, ...] = ()  # the faults again, with their causes
    bank_was_short: bool = False  # so that a punter missed a round
    moves: Sequence[tuple[int, str]] = ()  # as a record holds them; only grades need them
    purses: tuple[int, ...] = ()  # at the end, against a bank; 0 if below the smallest stake

    def winners(self) -> list[str]:
        """Return each winner once, though a team's player has two seats."""
        pairs = zip(self.players, self.results, strict=True)
        return list(dict.fromkeys([name for name, result in pairs if result == "win"]))

    def verdict(self) -> str:
        return f"{listed(self.winners()) or 'Nobody'} won."


class FaultCounts(dict[str, Counter[str]]):
    """Counts each player's faults by kind. Only players who have made one are listed."""

    def add(self, players: Sequence[str], faults: Sequence[str | None]) -> None:
        """Count one game, given by seat."""
        for name, kind in zip(players, faults, strict=True):
            if kind:
                self.setdefault(name, Counter())[kind] += 1

    def of(self, name: str) -> Counter[str]:
        return self.get(name, Counter())

    def in_words(self, name: str) -> str:
        """Return a text such as `3 crash, 1 timeout`."""
        return ", ".join(f"{count:,} {kind}" for kind, count in self.of(name).most_common())


@lru_cache(maxsize=1024)
def judge(game: Game, scores: tuple[int, ...], faults: tuple[str | None, ...]) -> tuple[str, ...]:
    """Return each seat's result: win, draw, loss or forfeit."""
    out = {side for side, fault in zip(game.sides(len(scores)), faults, strict=True) if fault}
    return tuple(game.results(scores, out))


def not_a_move(answer: object) -> Fault:
    what = "None" if answer is None else f"the {type(answer).__name__} {reprlib.repr(answer)}"
    cause = f"it returned {brief(what)}, not a move or its text"
    if isinstance(answer, Integral) and not isinstance(answer, int):  # such as NumPy's
        cause += f"; {BARE_NUMBER}"
    if answer is None or type(answer) in (bool, int, float):
        return Fault("illegal", cause)
    # Other values may show an address, which would differ between equal runs.
    recorded = f"it returned a {brief(type(answer).__name__)}, not a move"
    return Fault("illegal", cause, recorded=recorded)


class Audience(Protocol):
    """Whoever is told of a game as it goes."""

    def tell(self, text: str) -> None:
        """Hear of a move or a forfeit, in words that every seat may hear."""

    def new_round(self) -> None: ...


class Referee:
    """Says whose turn it is, takes a move or a forfeit, and tells the audience if there is one."""

    def __init__(
        self, game: Game, names: Names, packs: Packs, seeds: Sequence[str] = (), labels: Names = ()
    ) -> None:
        """`seeds` are for the players' own chance. People read the `labels`, if there are any."""
        self.labels = labels or names
        self.game = game
        self.names = tuple(names)
        self.seeds = seeds
        self.faults: list[str | None] = [None] * len(names)
        self.forfeits: list[Forfeit] = []
        self.stand_ins: dict[int, Random] = {}  # by seat
        self.audience: Audience | None = None
        self.story: list[str] = []  # what the audience has been told
        self._move_numbers: dict[int, int] = {}  # by place in the story; a forfeit has none
        self.packs: list[Cards] = []
        self._answer_types = (game.move_type, str)
        used = self.packs

        def draw(number: int) -> Cards:
            used.append(packs(number))
            return used[-1]

        started = game.start(self.labels, draw)
        self._is_plug_in = plug_in.is_plug_in(game)
        if self._is_plug_in:
            plug_in.check_start(game, started)
        self.state, self.display = started

    def move(self, answer: object) -> None:
        """Take a move or its text, or raise an `illegal` Fault."""
        if not isinstance(answer, self._answer_types):
            raise not_a_move(answer)
        try:
            if self._is_plug_in:
                plug_in.apply(self.game, self.state, answer)  # type: ignore[arg-type]
            else:
                self.state.apply(answer)  # type: ignore[arg-type]  # text would cost 8% more
        except IllegalMove as error:
            raise Fault("illegal", f"it played `{brief(str(answer))}`: {error}") from None
        if self.audience:
            self._move_numbers[len(self.story)] = len(self.state.log)
            self._tell(self.audience, self.display.last_move())
            if self.state.turn is not None and self.display.round_ended():
                self.audience.new_round()

    def forfeit(self, seat: int, kind: str, cause: str | None) -> None:
        if self._is_plug_in:
            plug_in.check_view(self.game, self.state.view(seat))
        self.faults[seat] = kind
        self.forfeits.append(Forfeit(seat, kind, len(self.state.log), cause and printable(cause)))
        self.state.forfeit(seat)
        self.seat_stand_in(seat)
        if self.audience:  # not the cause, which may name its cards
            self._tell(self.audience, f"{self.labels[seat]} forfeited ({kind}).")

    def _tell(self, audience: Audience, text: str) -> None:
        self.story.append(text)
        audience.tell(text)

    def history(self) -> str:
        """Return the story, with every seat's moves numbered from 1, as a review numbers them."""
        lines = []
        for place, text in enumerate(self.story):
            number = self._move_numbers.get(place)
            margin = f"{number:3}. " if number else " " * 5
            lines.append(margin + text.replace("\n", "\n" + " " * len(margin)))
        return "\n".join(lines)

    def seat_stand_in(self, seat: int) -> None:
        self.stand_ins[seat] = Random(derive(self.seeds[seat] if self.seeds else "", "stand-in"))

    def stand_in_move(self, seat: int) -> object:
        return self.game.stand_in()(self.state.view(seat), self.stand_ins[seat])

    def scores(self) -> list[int]:
        """Return the scores of the finished game."""
        if self._is_plug_in and not self.game.has_bank:
            return plug_in.final_scores(self.game, self.state, self.faults)
        return self.state.scores()

    def outcome(self, number: int, deal: int) -> Outcome:
        game = self.game
        state = self.state
        scores = tuple(self.scores())
        faults = tuple(self.faults)
        risks = None
        bank_was_short = False
        purses: tuple[int, ...] = ()
        if game.has_bank:
            risks = cast(BankingState, state).risks()
            bank_was_short = cast(BankingState, state).bank_was_short
            purses = _final_purses(cast(BankingGame, game), scores)
        return Outcome(
            number,
            deal,
            self.names,
            game.sides(len(scores)),
            scores,
            judge(game, scores, faults),
            faults,
            tuple(map(tuple, state.details())),
            risks,
            tuple(sorted(self.forfeits)),
            bank_was_short,
            purses=purses,
        )


def _final_purses(game: BankingGame, scores: Sequence[int]) -> tuple[int, ...]:
    chips = game.chips()
    at_first = game.purses or [chips.bank] + [chips.purse] * (len(scores) - 1)
    purses = [purse + score for purse, score in zip(at_first, scores, strict=True)]
    return tuple(purse if purse >= chips.least else 0 for purse in purses)
