"""Turns the options of `play` into a plan: who sits where, by what name, and for how long."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace

from cardcli import parse
from cardcli.engine.game import Game
from cardcli.engine.seeds import new_seed
from cardcli.entries.entry import HUMAN, Entry, with_names
from cardcli.entries.spec import parse_player
from cardcli.errors import BadInput, Problems, at
from cardcli.match.schedule import Match
from cardcli.play.unfinished import Unfinished, latest
from cardcli.settings.keys import MOST_GAMES, Settings
from cardcli.settings.setup import table_of, warn_of_ignored_rules
from cardcli.system import terminal


@dataclass(frozen=True)
class Seating:
    """A Seating holds the options of `play` that say who plays, as they were typed."""

    level: str | None
    robot: str | None
    croupier: str | None
    humans: int | None
    names: tuple[str, ...]
    seats: tuple[str, ...]

    def is_given(self) -> bool:
        others = self.level, self.robot, self.croupier, self.names, self.seats
        return self.humans is not None or any(others)

    def seat(self, game: Game, settings: Settings, at_terminal: bool) -> tuple[Match, Entry]:
        """Return the match, and the robot that takes each seat which the options leave empty."""
        named = self._named_seats(game)
        person_banks = any(entry.croupier and entry.kind == HUMAN for entry in named)
        # The usual punter never stakes above the limit, which would leave a croupier nothing to do.
        usual = "random" if person_banks and at_terminal else game.opponent
        robot = self._robot(game, usual)
        with Problems() as problems:
            fitting = None if settings.seats else game.seats_for(len(named))
            setup = table_of(settings, game, problems, fitting).one_to_a_seat()
        if len(named) > setup.seats:
            raise BadInput(f"{len(named)} players do not fit {setup.seats} seats; raise --players")
        if setup.teams and len(named) == 2 and not self.seats:
            named.insert(1, robot)  # The two people are partners, and sit opposite each other.
        lineup = named + [robot] * (setup.seats - len(named))
        lineup = with_names(self._with_people_named(lineup))
        return Match.of(setup, lineup, seed=settings.seed or new_seed()), robot

    def _named_seats(self, game: Game) -> list[Entry]:
        """Return the players of the seats that the options decide, from seat 0."""
        if self.croupier and not game.has_bank:
            raise BadInput(f"{game.name} has no croupier; drop --croupier")
        texts = list(self.seats)
        if game.has_bank and (self.croupier or not self.seats):
            texts.insert(0, self.croupier or game.house)
        named = [
            parse_player(text, game, croupier=game.has_bank and seat == 0)
            for seat, text in enumerate(texts)
        ]
        seated = sum(entry.kind == HUMAN for entry in named)
        humans = self.humans
        if humans is None:
            humans = seated if self.seats else max(len(self.names), 1)
        if humans < seated or (self.seats and humans > seated):
            raise BadInput(f"--humans is {humans}, but {seated} of the seats are `human`; drop it")
        return named + [parse_player(HUMAN, game)] * (humans - seated)

    def _robot(self, game: Game, usual: str) -> Entry:
        if self.level and self.robot:
            raise BadInput("--level and --robot both choose the robots; keep one")
        if self.level and not game.levels:
            raise BadInput(f"{game.name} has no levels; drop --level")
        with at("--robot"):
            entry = parse_player(self.robot or self.level or usual, game)
            if entry.kind == HUMAN:
                raise BadInput("a robot cannot be `human`; use --humans")
        return entry

    def _with_people_named(self, lineup: Sequence[Entry]) -> list[Entry]:
        seats = [seat for seat, entry in enumerate(lineup) if entry.kind == HUMAN]
        names = [parse.player_name(name) for name in self.names]
        if len(names) > len(seats):
            raise BadInput(
                f"--name is given {len(names)} times, for {len(seats)} people; drop some"
            )
        if len(set(names)) < len(names):
            raise BadInput("two people have the same --name; change one")
        names += [""] * (len(seats) - len(names))  # A person without a name goes by their stem.
        lineup = list(lineup)
        for number, seat in enumerate(seats):
            stem = "You" if len(seats) == 1 else f"Player{number + 1}"
            lineup[seat] = replace(lineup[seat], stem=stem, name=names[number])
        return lineup


@dataclass(frozen=True)
class Plan:
    """A Plan says how a series starts, and how it ends."""

    first: Unfinished  # the game to start with, which also holds --to and --games
    robot: Entry  # takes the seat of a person who runs out of time
    is_open_ended: bool  # another game is offered after each, until the people decline

    @property
    def likely_games(self) -> int:
        """The number of games. If the points or the people decide it, this is only a guess."""
        total = self.first.match.total
        if total < MOST_GAMES:
            return total
        return self.first.to or 1

    @classmethod
    def new(cls, game: Game, seating: Seating, settings: Settings, to: int | None) -> "Plan":
        at_terminal = terminal.is_terminal(sys.stdin)
        match, robot = seating.seat(game, settings, at_terminal)
        if match.house_banks:
            warn_of_ignored_rules(settings, game, "to enforce it, use `--croupier {}`")
        has_an_end = settings.games or settings.deck or to
        is_open_ended = bool(match.people) and at_terminal and not has_an_end
        games = MOST_GAMES if to or is_open_ended else 1
        match = replace(match, games=settings.games or games).fitted_to_deck(settings.games)
        first = Unfinished(match, place=1, deal=1, to=to, games=settings.games)
        return cls(first, robot, is_open_ended)

    @classmethod
    def continued(cls, game: str | None) -> "Plan":
        """Go on with the last game that was left; with the last of `game`, if one is named."""
        left = latest(game)
        if left is None:
            raise BadInput("no game was left unfinished; start one with `cardcli play koltsina`")
        match = left.match
        is_open_ended = terminal.is_terminal(sys.stdin) and not left.is_in_a_series
        if left.games:
            left.match = replace(match, games=left.games)
        elif not left.to and not is_open_ended:
            left.match = replace(match, games=left.place)  # This game is the last.
        robots = [entry for entry in match.entries if entry.kind != HUMAN]
        robot = robots[0] if robots else parse_player(match.game.opponent, match.game)
        return cls(left, robot, is_open_ended)
