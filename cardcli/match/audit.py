"""`replay --verify`: whether a record's games are those that its header promises."""

import math
from collections import Counter
from dataclasses import replace

from cardcli.engine.game import Packs
from cardcli.engine.table_setup import TableSetup
from cardcli.entries.entry import FILE, HUMAN, Entry
from cardcli.errors import RETIRED, BadInput
from cardcli.match.schedule import AGAINST, SCHEDULES, Match
from cardcli.records.format import Discrepancy, Header, RecordedGame
from cardcli.records.replay import Replay


class Audit:
    """Checks moves and scores; packs against the seed; deals and seats against the schedule."""

    def __init__(self, header: Header, path: str) -> None:
        self.header = header
        people = any(player.fingerprint == HUMAN for player in header.players)
        self.checks_seats = header.table is None and not people
        self.faults: Counter[str] = Counter()
        self.checks_packs = header.deck is None
        setup = TableSetup.of(header.game, header.seats)
        self.match = Match(setup, (), seed=header.seed)
        if self.checks_seats:
            try:
                self.match = _match_of(header, setup)
                self.match.check_size()
                self.match.seating(1)
            except (BadInput, ArithmeticError, IndexError, TypeError, ValueError):
                raise Discrepancy(f"{path}:1: the header holds no schedule; restore it") from None

    def check(self, game: RecordedGame, number: int, alone: bool) -> None:
        """`number` is the game that should come next, unless it is checked `alone`."""
        if game.number != number:
            raise Discrepancy(f"{game.where}: game {number} should be here, not game {game.number}")
        if self.checks_seats:
            deal, lineup = self.match.seating(number)
            names = tuple(entry.name for entry in lineup)
            if (game.deal, game.players) != (deal, names) or game.purses is not None:
                raise Discrepancy(
                    f"{game.where}: game {number} does not hold: by the schedule it is "
                    f"deal {deal}, with the seats {', '.join(names)}"
                )
        limit = self.header.max_faults if type(self.header.max_faults) is int else math.inf
        for name, kind in zip(game.players, game.faults, strict=True):
            if kind == RETIRED and not alone and self.faults[name] < limit:
                raise Discrepancy(
                    f"{game.where}: game {number} does not hold: {name} is retired too soon"
                )
        self.faults.update(game.players[forfeit.seat] for forfeit in game.forfeits())
        packs: Packs = lambda place: self.match.pack(game.deal, place)  # noqa: E731
        Replay(self.header.game, game, packs if self.checks_packs else None).verify()


def _match_of(header: Header, setup: TableSetup) -> Match:
    everyone = [Entry(FILE, "", player.name, filler=player.filler) for player in header.players]
    if header.schedule not in (*SCHEDULES, AGAINST) or not 0 < header.entrants <= header.seats:
        raise ValueError
    players = max(setup.players, header.entrants)  # `play` gives each seat of a team its own
    return Match(
        replace(setup, players=players, entrants=header.entrants),
        tuple(entry for entry in everyone[setup.croupiers :] if not entry.filler),
        everyone[0] if setup.croupiers else None,
        games=1,
        seed=header.seed,
        schedule=header.schedule,
        duplicate=header.duplicate,
        references=tuple(e for e in everyone if e.filler and header.schedule == AGAINST),
    )
