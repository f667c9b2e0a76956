"""A game in progress, saved at each of a person's turns so that `play --continue` can go on.

The file has a line that describes the game, and then a line for each turn.
"""

import json
import math
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO

from cardcli import games, parse
from cardcli.cards import parse_cards, spell
from cardcli.engine.table_setup import TableSetup
from cardcli.entries.entry import BUILT_IN, HUMAN, Entry
from cardcli.entries.spec import parse_player
from cardcli.errors import BadInput, Fault
from cardcli.match.schedule import MOST_GAMES, Match
from cardcli.play import home
from cardcli.records.format import MISSHAPEN, json_object
from cardcli.settings.deck import whole_pack
from cardcli.system import limits

_FORMAT = {"format": "cardcli-unfinished", "version": 1}


@dataclass
class Unfinished:
    """One game of a series, and how far it has come."""

    match: Match
    place: int  # in the match's schedule, which decides the seats and the bots' chance
    deal: int
    moves: list[str] = field(default_factory=list)
    helped: bool = False  # by a hint, the tutor, an undo or a retry
    tutor: bool = False
    file: IO[bytes] | None = None  # locked, so that no other terminal takes the game

    def can_be_saved(self) -> bool:
        return all(entry.kind in (HUMAN, BUILT_IN) for entry in self.match.everyone)

    def save(self, moves: Sequence[str]) -> None:
        same = len(self.moves) if self.file and self.moves == list(moves[: len(self.moves)]) else 0
        self.moves = list(moves)
        lines = [{"keep": same, "moves": self.moves[same:], "helped": self.helped}]
        try:
            if self.file is None:
                self.file = open(home.new_path("unfinished"), "a+b", 0)  # noqa: SIM115
                limits.lock(self.file.fileno())
                lines.insert(0, self._description())
            # The newline comes first, in case the last line was torn.
            self.file.write("".join(f"\n{json.dumps(line)}" for line in lines).encode())
        except OSError:
            home.warn_once()

    def _description(self) -> dict[str, object]:
        match, limit = self.match, self.match.setup.people_time
        return _FORMAT | {
            "game": match.game.name,
            "rules": dict(match.game.rules),
            "seed": match.seed,
            "players": [[each.name, _built_in(each), each.params] for each in match.everyone],
            "deck": list(map(spell, match.setup.deck)),
            "move_time": None if limit == math.inf else limit,
            "place": self.place,
            "deal": self.deal,
            "tutor": self.tutor,
        }

    def delete(self) -> None:
        if self.file:
            self.file.close()
            with suppress(OSError):
                Path(self.file.name).unlink()
        self.file = None


def _built_in(entry: Entry) -> str:
    return HUMAN if entry.kind == HUMAN else entry.stem


def latest(game: str | None = None) -> Unfinished | None:
    """The last game that was left, if it is whole and no other terminal is playing it."""
    for path in home.newest_first("unfinished"):
        with suppress(OSError):
            file = open(path, "a+b" if os.access(path, os.W_OK) else "rb", 0)  # noqa: SIM115
            with suppress(Fault, RecursionError, *MISSHAPEN):
                if limits.lock(file.fileno()) and file.seek(0) == 0:
                    found = _read(file.read().strip().split(b"\n"))
                    if game in (None, found.match.game.name):
                        return replace(found, file=file)
            file.close()
    return None


def _read(lines: list[bytes]) -> Unfinished:
    about = json_object(lines[0]) or {}
    if not _FORMAT.items() <= about.items():
        raise BadInput("this is not an unfinished game")
    game_type = games.find(about["game"])
    game = game_type(game_type.rules_type.of(about["rules"]))
    setup = TableSetup.of(game, len(about["players"])).one_to_a_seat()
    deck = tuple(whole_pack(parse_cards(pack), game.pack()) for pack in about["deck"])
    setup = replace(setup, deck=deck).timed(about["move_time"] and float(about["move_time"]))
    everyone = []
    for seat, (name, player, params) in enumerate(about["players"]):
        if not player.isalpha():
            raise BadInput("only people and built-ins are saved")
        entry = parse_player(player, game, croupier=seat < setup.croupiers)
        everyone.append(replace(entry, name=parse.player_name(name), params=dict(params)))
    croupier, entries = everyone[0] if setup.croupiers else None, everyone[setup.croupiers :]
    match = Match(setup, tuple(entries), croupier, MOST_GAMES, str(about["seed"])).fitted_to_deck(
        None
    )
    found = Unfinished(match, int(about["place"]), int(about["deal"]), tutor=bool(about["tutor"]))
    for turn in filter(None, map(json_object, lines[1:])):
        found.moves[turn["keep"] :] = turn["moves"]
        found.helped |= bool(turn["helped"])
    referee = match.referee(found.place, found.deal, match.seating(found.place)[1])
    for move in found.moves:
        referee.move(move)
    return found
