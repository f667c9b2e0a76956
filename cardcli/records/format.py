"""The format of a record: JSON Lines, with a header and then a line for each game."""

import json
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from cardcli import games
from cardcli.cards import TEXT
from cardcli.engine.game import BankingGame, Game
from cardcli.engine.referee import Forfeit, Referee
from cardcli.errors import FAULTS, BadInput, at
from cardcli.sandbox.restrictions import Restrictions
from cardcli.wording import brief, printable

FORMAT = "cardcli-record"
VERSION = 2
_OR_FILES = " (or another of its files, such as a cache that `ignore` does not list)"
MISSHAPEN = (KeyError, TypeError, ValueError, AttributeError, IndexError, OverflowError)

_as_line = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode
OPENING = _as_line({"format": FORMAT})[:-1]  # of every record


class Discrepancy(BadInput):
    """A recorded game that cannot have been played as the record says."""


class RecordedPlayer(NamedTuple):
    """An entry, as a header lists it."""

    name: str
    params: Mapping[str, object]
    fingerprint: str
    filler: bool
    fingerprint_v1: str = ""  # by version 1's rules; empty if read from such a record

    def is_same_bot(self, other: "RecordedPlayer") -> bool:
        return self.params == other.params and self.has_same_code(other)

    def has_same_code(self, other: "RecordedPlayer") -> bool:
        """A version 1 record is compared by version 1's fingerprints."""
        if self.fingerprint_v1 and other.fingerprint_v1:
            return self.fingerprint == other.fingerprint
        return bool(
            {self.fingerprint, self.fingerprint_v1}
            & {other.fingerprint, other.fingerprint_v1} - {""}
        )


class Header(NamedTuple):
    """A record's first line: all that decides its games, but for how many there are."""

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
    max_faults: int | None = None
    helped: bool = False  # a person's one game, with a hint, an undo or a retry
    sandbox: bool = False
    memory: int | None = None  # bytes

    @property
    def restrictions(self) -> Restrictions:
        return Restrictions(self.sandbox, self.memory)

    def line(self) -> str:
        """In version 1, which older programs read too, unless that cannot hold it."""
        wider = any(each.fingerprint != each.fingerprint_v1 for each in self.players)
        version = 2 if wider or self.max_faults or self.schedule == "against" else 1
        players = [player._asdict() for player in self.players]
        if version == 1:
            for player in players:
                del player["fingerprint_v1"]
        fields = {
            "format": FORMAT,
            "version": version,
            "game": self.game.name,
            "seed": self.seed,
            "seats": self.seats,
            "rules": dict(self.game.rules),
            "players": players,
        }
        keys = ["table", "deck"] if self.table else ["entrants", "schedule", "duplicate", "deck"]
        optional = "in_process", "max_faults", "helped", "sandbox", "memory"
        keys += [key for key in optional if getattr(self, key)]
        return _as_line(fields | {key: getattr(self, key) for key in keys})

    def differences(self, now: "Header") -> Iterator[str]:
        """In words, why the match of `now` cannot go on with this one's record."""
        if self.game.name != now.game.name:
            yield _changed("the game", self.game.name, now.game.name)
            return
        for key in "seed", "seats", "entrants", "schedule", "duplicate", "max_faults":
            if getattr(self, key) != getattr(now, key):
                yield _changed(key, getattr(self, key), getattr(now, key))
        for key, value in now.game.rules.items():
            if self.game.rules[key] != value:
                yield _changed(f"the house rule {key}", self.game.rules[key], value)
        if self.restrictions != now.restrictions:
            yield f"its bots played {self.restrictions}, and would now play {now.restrictions}"
        if self.deck != now.deck:
            yield "the deck differs"
        old, new = (", ".join(player.name for player in each.players) for each in (self, now))
        if old != new or len(self.players) != len(now.players):
            yield f"the players were {old} and are now {new}"
            return
        for was, player in zip(self.players, now.players, strict=True):
            if not was.has_same_code(player):
                wide = player.fingerprint != player.fingerprint_v1
                yield f"{player.name}'s code has changed" + (_OR_FILES if wide else "")
            if was.params != player.params:
                yield _changed(f"{player.name}'s params", was.params, player.params)
            if was.filler != player.filler:
                yield _changed(f"{player.name}'s filler", was.filler, player.filler)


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
            game_type = games.find(fields["game"])
            game = game_type(game_type.rules_type.of(fields["rules"]))
            players = tuple(
                RecordedPlayer(
                    str(each["name"]),
                    dict(each.get("params", {})),
                    str(each.get("fingerprint")),
                    bool(each.get("filler")),
                    str(each.get("fingerprint_v1", "")),
                )
                for each in fields["players"]
            )
            rest = {key: fields[key] for key in Header._field_defaults if key in fields}
            rest.setdefault("deck", "unknown" if "table" in rest else None)
            kinds = {"deck": str | None, "schedule": str, "sandbox": bool, "memory": int}
            if not all(isinstance(rest[key], kinds[key]) for key in kinds if key in rest):
                raise TypeError
            seats = game.seats_for(int(fields["seats"]))
            return Header(game, str(fields.get("seed")), seats, players, **rest)
        except BadInput:
            raise
        except MISSHAPEN:
            raise BadInput("the header is damaged; restore it from a copy") from None


class RecordedGame(NamedTuple):
    """A game's line. Its packs, moves and purses are checked only when it is replayed."""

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

    def forfeits(self) -> tuple[Forfeit, ...]:
        faults = enumerate(zip(self.faults, self.fault_moves, self.causes, strict=True))
        return tuple(
            Forfeit(seat, kind, made or 0, why) for seat, (kind, made, why) in faults if kind
        )


def game_line(referee: Referee, number: int, deal: int) -> str:
    by_seat: list[Forfeit | None] = [None] * len(referee.names)
    for forfeit in referee.forfeits:
        by_seat[forfeit.seat] = forfeit
    fields: dict[str, object] = {
        "game": number,
        "deal": deal,
        "players": referee.names,
        "packs": [[TEXT[card] for card in pack] for pack in referee.packs],
        "moves": [(seat, str(move)) for seat, move in referee.state.log],
        "scores": referee.state.scores(),
        "faults": referee.faults,
        "fault_moves": [each and each.moves_before for each in by_seat],
    }
    if any(each.cause for each in referee.forfeits):
        fields["causes"] = [each and each.cause for each in by_seat]
    if isinstance(referee.game, BankingGame) and referee.game.purses:
        fields["purses"] = referee.game.purses
    return _as_line(fields)


def read_game(line: str | bytes, header: Header, where: str) -> RecordedGame:
    if (fields := json_object(line)) is None:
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
        )
        seats = len(game.players)
        if (
            type(game.number) is type(game.deal) is int
            and game.number > 0
            and type(fields["players"]) is list
            and seats == header.game.seats_for(seats) <= header.seats
            and seats
            == len(game.scores)
            == len(game.faults)
            == len(game.fault_moves)
            == len(game.causes)
            and all(made is None or type(made) is int for made in game.fault_moves)
            and all(why is None or printable(why) == why for why in game.causes)
            and printable(names := "".join(game.players)) == names
            and all(type(score) is int and abs(score) < 10**18 for score in game.scores)
            and all(kind is None or kind in FAULTS for kind in game.faults)
        ):
            return game
    except MISSHAPEN:
        pass
    raise Discrepancy(f"{where}: this is not a game of this record; restore the line")


def json_object(line: str | bytes) -> dict[str, Any] | None:
    try:
        value = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None
