"""`replay --verify`: whether a record's games are those that its header promises."""

from dataclasses import replace
from functools import partial

from cardcli.engine.table_setup import TableSetup
from cardcli.entries.entry import FILE, HUMAN, Entry
from cardcli.errors import RETIRED, BadInput
from cardcli.match.schedule import AGAINST, Match
from cardcli.records.format import MISSHAPEN, Discrepancy, Header, RecordedGame
from cardcli.records.replay import Replay
from cardcli.settings.keys import SCHEDULES
from cardcli.settings.max_faults import Retirements
from cardcli.wording import counted


class Audit:
    """Checks moves and scores; packs against the seed; deals and seats against the schedule."""

    def __init__(self, header: Header, path: str) -> None:
        self.header = header
        people = any(player.fingerprint == HUMAN for player in header.players)
        self.checks_seats = header.table is None and not people
        can_retire = {
            each.name for each in header.players if not each.unranked and each.fingerprint != HUMAN
        }
        self.retirements = Retirements(header.max_faults, can_retire)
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
        if not alone:
            self._check_retirements(game)
        packs = partial(self.match.pack, game.deal) if self.checks_packs else None
        Replay(self.header.game, game, packs).verify()

    def _check_retirements(self, game: RecordedGame) -> None:
        for seat, name in enumerate(game.players):
            kind = game.faults[seat]
            has_played = kind not in (None, RETIRED) or _has_moved(game, seat)
            is_retired = name in self.retirements.retired
            if is_retired and has_played:
                faults = self.retirements.faults.of(name).total()
                problem = f"{name} plays on after {counted(faults, 'fault')}"
            elif kind == RETIRED and not is_retired:
                problem = f"{name} is retired too soon"
            else:
                continue
            raise Discrepancy(f"{game.where}: game {game.number} does not hold: {problem}")
        self.retirements.add(game.players, game.faults)

    def unfinished_deal(self, games: int) -> str:
        """Return a warning if a record of so many games ends in the middle of a deal."""
        if not self.checks_seats:
            return ""
        whole = self.match.table_count * self.match.rotations
        deals, played = divmod(games, whole)
        if not played:
            return ""
        return (
            f"ends in the middle of deal {deals + 1:,}, after {played:,} of its {whole:,} games, "
            "so not every player has had the same cards; if its run was stopped, --resume it"
        )


def _has_moved(game: RecordedGame, seat: int) -> bool:
    try:  # the moves after its fault are a stand-in's
        return any(mover == seat for mover, _ in game.moves[: game.fault_moves[seat]])
    except MISSHAPEN:  # which the replay reports
        return False


def _match_of(header: Header, setup: TableSetup) -> Match:
    everyone = [Entry(FILE, "", player.name, unranked=player.unranked) for player in header.players]
    if header.schedule not in (*SCHEDULES, AGAINST) or not 0 < header.entrants <= header.seats:
        raise ValueError
    players = max(setup.players, header.entrants)  # `play` gives each seat of a team its own
    return Match(
        replace(setup, players=players, entrants=header.entrants),
        tuple(entry for entry in everyone[setup.croupiers :] if not entry.unranked),
        everyone[0] if setup.croupiers else None,
        games=1,
        seed=header.seed,
        schedule=header.schedule,
        duplicate=header.duplicate,
        references=tuple(e for e in everyone if e.unranked and header.schedule == AGAINST),
    )
