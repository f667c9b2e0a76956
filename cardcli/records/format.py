"""Defines the format of a record: JSON Lines, with a header and then a line for each game."""

import json
import math
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from cardcli import games
from cardcli.cards import TEXT
from cardcli.engine.game import BankingGame, Game
from cardcli.engine.referee import Forfeit, Referee
from cardcli.engine.table_setup import BOT_TIME
from cardcli.errors import FAULTS, BadInput, at
from cardcli.records.labels import robot_labels
from cardcli.settings import marks
from cardcli.settings.keys import RNGS
from cardcli.settings.marks import Mark
from cardcli.settings.max_faults import MaxFaults, read_max_faults
from cardcli.settings.restrictions import Restrictions
from cardcli.wording import brief, printable

FORMAT = "cardcli-record"
VERSION = 3
_OR_FILES = " (or another of its files, such as a cache that `ignore` does not list)"
# These are raised by code that meets JSON of the wrong shape.
MISSHAPEN = (KeyError, TypeError, ValueError, AttributeError, IndexError, OverflowError)

_as_line = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode
OPENING = _as_line({"format": FORMAT})[:-1]  # of every record


class Discrepancy(BadInput):
    """A recorded game cannot have been played as the record says."""


class RecordedPlayer(NamedTuple):
    """A RecordedPlayer is an entry, as a header lists it."""

    name: str
    params: Mapping[str, object]
    fingerprint: str
    unranked: bool  # a filler or a reference; the record's key for it is `filler`
    fingerprint_v1: str = ""  # by version 1's rules; empty if read from such a record
    uses: tuple[str, ...] = ()  # the built-in robots, or the coach, in a graded hand-in's code

    def as_json(self, version: int) -> dict[str, object]:
        fields = {
            "name": self.name,
            "params": self.params,
            "fingerprint": self.fingerprint,
            "filler": self.unranked,
        }
        if version > 1:
            fields["fingerprint_v1"] = self.fingerprint_v1
        if self.uses:
            fields["uses"] = self.uses
        return fields

    def is_same_bot(self, other: "RecordedPlayer") -> bool:
        return self.params == other.params and self.has_same_code(other)

    def has_same_code(self, other: "RecordedPlayer") -> bool:
        """A version 1 record is compared by version 1's fingerprints."""
        if self.fingerprint_v1 and other.fingerprint_v1:
            return self.fingerprint == other.fingerprint
        own = {self.fingerprint, self.fingerprint_v1} - {""}
        return other.fingerprint in own or other.fingerprint_v1 in own


class LeftOut(NamedTuple):
    """A LeftOut is an entry that could not play."""

    name: str
    reason: str


class Header(NamedTuple):
    """A Header is a record's first line. It has all that decides the games, but their number."""

    game: Game
    seed: str
    seats: int
    players: tuple[RecordedPlayer, ...]
    entrants: int = 0
    schedule: str = ""
    duplicate: bool = False
    deck: str | None = None  # a digest of its packs
    table: int | None = None  # in the lobby, instead of the first three above
    in_process: bool = False
    max_faults: MaxFaults | None = None
    helped: bool = False  # a person's one game, with a hint, an undo or a retry
    sandbox: bool = False
    memory: int | None = None  # bytes
    name: str = ""
    move_time: float = BOT_TIME
    rng: str = RNGS[0]
    marks: tuple[Mark, ...] = ()
    games: int = 0  # asked of each table; only with `marks`, where a stopped run must be noticed
    left_out: tuple[LeftOut, ...] = ()
    files: Mapping[str, str] = {}  # by a hand-in's name, the one that plays; only for its author
    game_time: float | None = None
    passed_over: Mapping[str, str] = {}  # by a hand-in's name, its other files with `choose`
    game_code: str = ""  # a digest of a game from another package

    @property
    def restrictions(self) -> Restrictions:
        return Restrictions(self.sandbox, self.memory, self.game_time)

    @property
    def references(self) -> list[str]:
        if self.schedule != "against":
            return []
        return [each.name for each in self.players if each.unranked]

    @property
    def hand_ins(self) -> list[str]:
        """Return the names of those left out, and of the ranked players but for a croupier."""
        players = self.players[1:] if self.game.has_bank else self.players
        names = [each.name for each in players if not each.unranked]
        return sorted(names + [each.name for each in self.left_out])

    def _version(self) -> int:
        """Return the oldest version that can hold this header, so that older programs read it."""
        if self.marks or self.rng != RNGS[0] or isinstance(self.max_faults, str):
            return 3
        wider = any(each.fingerprint != each.fingerprint_v1 for each in self.players)
        return 2 if wider or self.max_faults or self.schedule == "against" else 1

    def line(self) -> str:
        version = self._version()
        players = [player.as_json(version) for player in self.players]
        fields: dict[str, object] = {
            "format": FORMAT,
            "version": version,
            "game": self.game.name,
            "seed": self.seed,
            "seats": self.seats,
            "rules": dict(self.game.rules),
            "players": players,
        }
        if self.table:
            fields |= {"table": self.table, "deck": self.deck}
        else:
            for key in "entrants", "schedule", "duplicate", "deck":
                fields[key] = getattr(self, key)
        # From `in_process` on, a part is written only if it is not the default.
        for key in self._fields[self._fields.index("in_process") :]:
            if getattr(self, key) != self._field_defaults[key]:
                fields[key] = getattr(self, key)
        if self.move_time == math.inf:
            fields["move_time"] = None
        if self.marks:
            fields["marks"] = [dict(zip(marks.KEYS, each, strict=True)) for each in self.marks]
        if self.left_out:
            fields["left_out"] = [each._asdict() for each in self.left_out]
        return _as_line(fields)

    def differences(self, now: "Header") -> Iterator[str]:
        """Say in words why the match of `now` cannot go on with this one's record."""
        if self.game.name != now.game.name:
            yield _changed("the game", self.game.name, now.game.name)
            return
        if self.game_code != now.game_code:
            yield "the game's code has changed"
        for key in "seed", "seats", "entrants", "schedule", "duplicate", "max_faults", "rng":
            if getattr(self, key) != getattr(now, key):
                yield _changed(key, getattr(self, key), getattr(now, key))
        for key, value in now.game.rules.items():
            if self.game.rules[key] != value:
                yield _changed(f"the house rule {key}", self.game.rules[key], value)
        if self.restrictions != now.restrictions:
            yield f"its bots played {self.restrictions}, and would now play {now.restrictions}"
        if self.marks != now.marks:
            yield "the marks differ (--reuse grades the same games by other rules)"
        elif self.marks and self.hand_ins != now.hand_ins:
            yield "the hand-ins differ (--reuse takes a late entry)"
            return
        if self.deck != now.deck:
            yield "the deck differs"
        old = ", ".join(player.name for player in self.players)
        new = ", ".join(player.name for player in now.players)
        if old != new or len(self.players) != len(now.players):
            yield f"the players were {old} and are now {new}"
            return
        for was, player in zip(self.players, now.players, strict=True):
            if not was.has_same_code(player):
                change = f"{player.name}'s code has changed"
                if player.fingerprint != player.fingerprint_v1:
                    change += _OR_FILES
                yield change
            if was.params != player.params:
                yield _changed(f"{player.name}'s params", was.params, player.params)
            if was.unranked != player.unranked:
                yield _changed(f"{player.name}'s filler", was.unranked, player.unranked)


def _changed(what: str, old: object, new: object) -> str:
    return f"{what} was {brief(_as_line(old))} and is now {brief(_as_line(new))}"


def read_header(line: str | bytes, path: str) -> Header:
    fields = json_object(line)
    if fields is None or fields.get("format") != FORMAT or type(fields.get("version")) is not int:
        raise BadInput(f"{path} is not a cardcli record; `cardcli match --record FILE` writes one")
    if not 1 <= fields["version"] <= VERSION:
        raise BadInput(
            f"{path} is a record of version {fields['version']}, and this cardcli reads up to "
            f"version {VERSION}; open it with a newer cardcli"
        )
    with at(f"{path}:1"):
        try:
            game_type = games.find_recorded(fields["game"])
            game = game_type(game_type.rules_type.of(fields["rules"]))
            players = tuple(
                RecordedPlayer(
                    str(each["name"]),
                    dict(each.get("params", {})),
                    str(each.get("fingerprint")),
                    bool(each.get("filler")),
                    str(each.get("fingerprint_v1", "")),
                    tuple(printable(use) for use in each.get("uses", ())),
                )
                for each in fields["players"]
            )
            seats = game.seats_for(int(fields["seats"]))
            header = Header(game, str(fields.get("seed")), seats, players, **_optional(fields))
            for mark in header.marks:
                mark.checked(header.references)
            return header
        except BadInput:
            raise
        except MISSHAPEN:
            raise BadInput("the header is damaged; restore it from a copy") from None


def _optional(fields: dict[str, Any]) -> dict[str, Any]:
    """Return the parts of a header that have a default. Raises one of MISSHAPEN."""
    rest = {key: fields[key] for key in Header._field_defaults if key in fields}
    rest.setdefault("deck", "unknown" if "table" in rest else None)
    kinds: dict[str, Any] = {"deck": str | None, "schedule": str, "sandbox": bool, "name": str}
    kinds |= {"memory": int, "games": int, "game_time": int | float}
    if not all(isinstance(rest[key], kinds[key]) for key in kinds if key in rest):
        raise TypeError
    if rest.get("rng", RNGS[0]) not in RNGS:
        raise ValueError
    if rest.get("max_faults"):
        rest["max_faults"] = read_max_faults(str(rest["max_faults"]), "max_faults")
    rest["move_time"] = float(rest.get("move_time", BOT_TIME) or math.inf)
    rest["marks"] = tuple(
        Mark(str(each["against"]), *(float(each[key]) for key in marks.KEYS[1:]))
        for each in rest.get("marks", ())
    )
    rest["left_out"] = tuple(
        LeftOut(printable(each["name"]), str(each["reason"])) for each in rest.get("left_out", ())
    )
    rest["files"] = {name: str(file) for name, file in rest.get("files", {}).items()}
    passed_over = rest.get("passed_over", {})
    rest["passed_over"] = {name: printable(files) for name, files in passed_over.items()}
    return rest


class RecordedGame(NamedTuple):
    """A RecordedGame is a game's line. Only a replay checks its packs, moves and purses."""

    where: str  # `file:line`
    number: int
    deal: int
    players: tuple[str, ...]
    scores: tuple[int, ...]
    faults: tuple[str | None, ...]
    fault_moves: tuple[int | None, ...]
    packs: list[list[str]]
    moves: list[tuple[int, str]]
    purses: list[int] | None
    causes: tuple[str | None, ...]
    robot_labels: Mapping[str, str] = {}  # by name

    @property
    def labels(self) -> tuple[str, ...]:
        """The names that people read, by seat. They are those that `play` showed."""
        return tuple(self.robot_labels.get(name, name) for name in self.players)

    def forfeits(self) -> tuple[Forfeit, ...]:
        faults = enumerate(zip(self.faults, self.fault_moves, self.causes, strict=True))
        return tuple(
            Forfeit(seat, kind, made or 0, why) for seat, (kind, made, why) in faults if kind
        )


def game_line(referee: Referee, number: int, deal: int) -> str:
    """Return the line that records a finished game."""
    by_seat: list[Forfeit | None] = [None] * len(referee.names)
    for forfeit in referee.forfeits:
        by_seat[forfeit.seat] = forfeit
    fields: dict[str, object] = {
        "game": number,
        "deal": deal,
        "players": referee.names,
        "packs": [[TEXT[card] for card in pack] for pack in referee.packs],
        "moves": [(seat, str(move)) for seat, move in referee.state.log],
        "scores": referee.scores(),
        "faults": referee.faults,
        "fault_moves": [each and each.moves_before for each in by_seat],
    }
    if any(each.cause for each in referee.forfeits):
        fields["causes"] = [each and each.cause for each in by_seat]
    if isinstance(referee.game, BankingGame) and referee.game.purses:
        fields["purses"] = referee.game.purses
    return _as_line(fields)


def read_game(line: str | bytes, header: Header, where: str) -> RecordedGame:
    fields = json_object(line)
    if fields is None:
        raise Discrepancy(
            f"{where}: this line is damaged; restore it, or cut the record short here"
        )
    try:
        game = RecordedGame(
            where,
            fields["game"],
            fields["deal"],
            tuple(fields["players"]),
            tuple(fields["scores"]),
            tuple(fields["faults"]),
            tuple(fields["fault_moves"]),
            fields.get("packs", []),
            fields.get("moves", []),
            fields.get("purses"),
            tuple(fields.get("causes", [None] * len(fields["faults"]))),
            robot_labels(header),
        )
        if type(fields["players"]) is list and _is_well_formed(game, header):
            return game
    except MISSHAPEN:
        pass
    raise Discrepancy(f"{where}: this is not a game of this record; restore the line")


def _is_well_formed(game: RecordedGame, header: Header) -> bool:
    """Say whether the tables can trust this game's types and sizes. Raises one of MISSHAPEN."""
    seats = len(game.players)
    names = "".join(game.players)
    return (
        type(game.number) is int
        and type(game.deal) is int
        and game.number > 0
        and seats == header.game.seats_for(seats)
        and seats <= header.seats
        and seats == len(game.scores) == len(game.faults)
        and seats == len(game.fault_moves) == len(game.causes)
        and printable(names) == names
        and all(made is None or type(made) is int for made in game.fault_moves)
        and all(why is None or printable(why) == why for why in game.causes)
        and all(type(score) is int and abs(score) < 10**18 for score in game.scores)
        and all(kind is None or kind in FAULTS for kind in game.faults)
    )


def json_object(line: str | bytes) -> dict[str, Any] | None:
    """Return the object on a line, or None if the line holds anything else."""
    try:
        value = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None
