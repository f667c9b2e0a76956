"""Saves a game at each of a person's turns, so that `play --continue` can go on with it.

The file has a line that describes the game, and then a line for each turn.
"""

import math
import os
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO

from cardcli import games, parse
from cardcli.cards import parse_cards, spell
from cardcli.engine.table_setup import TableSetup
from cardcli.entries.entry import BUILT_IN, HUMAN, Entry
from cardcli.entries.spec import parse_player
from cardcli.errors import BadInput, Fault, GameUnavailable
from cardcli.match.schedule import Match
from cardcli.records import home
from cardcli.records.format import MISSHAPEN, json_object
from cardcli.settings.deck import whole_pack
from cardcli.settings.keys import MOST_GAMES
from cardcli.system import limits, terminal
from cardcli.system.text import decode
from cardcli.system.writing import append_whole, replace_file
from cardcli.wording import counted

_FORMAT = {"format": "cardcli-unfinished", "version": 1}


@dataclass
class Unfinished:
    """An Unfinished holds one game of a series, and how far it has come."""

    match: Match
    place: int  # in the match's schedule, which decides the seats and the bots' chance
    deal: int
    moves: list[str] = field(default_factory=list)
    helped: bool = False  # by a hint, the tutor, an undo or a retry
    tutor: bool = False
    listing: bool = True
    to: int | None = None  # the points that end its series
    games: int | None = None  # or their number, if it was chosen
    totals: dict[str, int] = field(default_factory=dict)  # of the series, before this game
    file: IO[bytes] | None = None  # locked, so that no other terminal takes the game
    saved: list[str] = field(default_factory=list)  # the moves that the file holds

    @property
    def is_in_a_series(self) -> bool:
        """Say whether --to or --games decides when play ends."""
        return bool(self.to or self.games)

    def can_be_saved(self) -> bool:
        return all(entry.kind in (HUMAN, BUILT_IN) for entry in self.match.everyone)

    def save(self) -> None:
        """Add what has changed since the last turn that was saved whole."""
        is_longer = self.saved == self.moves[: len(self.saved)]
        same = len(self.saved) if is_longer else 0
        lines = [{"keep": same, "moves": self.moves[same:], "helped": self.helped}]
        try:
            if self.file is None:
                self.file = open(home.new_path("unfinished"), "a+b", 0)  # noqa: SIM115
                limits.lock(self.file.fileno())
            if not self.file.seek(0, os.SEEK_END):
                lines.insert(0, self._description())
            append_whole(self.file, home.json_lines(lines))
            self.saved = list(self.moves)
        except OSError:
            home.warn_of_folder()

    def _description(self) -> dict[str, object]:
        match = self.match
        limit = self.match.setup.people_time
        return _FORMAT | {
            "game": match.game.name,
            "rules": dict(match.game.rules),
            "seed": match.seed,
            "players": [[each.name, _as_typed(each), each.params] for each in match.everyone],
            "deck": list(map(spell, match.setup.deck)),
            "move_time": None if limit == math.inf else limit,
            "place": self.place,
            "deal": self.deal,
            "tutor": self.tutor,
            "listing": self.listing,
            "to": self.to,
            "games": self.games,
            "totals": self.totals,
        }

    def close(self) -> None:
        if self.file:
            self.file.close()
        self.file = None
        self.saved = []

    def delete(self) -> None:
        file = self.file
        self.close()
        if file:
            with suppress(OSError):
                Path(file.name).unlink()


def _as_typed(entry: Entry) -> str:
    return HUMAN if entry.kind == HUMAN else entry.stem


def latest(game: str | None = None) -> Unfinished | None:
    """Return the last game that was left, and that no other terminal is playing."""
    for path in home.newest_first("unfinished"):
        with suppress(OSError):
            mode = "a+b" if os.access(path, os.W_OK) else "rb"
            file = open(path, mode, 0)  # noqa: SIM115
            if limits.lock(file.fileno()):
                file.seek(0)
                data = file.read()
                text = decode(data)
                found = _read(text.strip(), path)
                if found and b"\0" in data[:4]:  # We cannot add to an editor's UTF-16.
                    file.close()
                    replace_file(path, [text.encode()])
                    return latest(game)
                if found and game in (None, found.match.game.name):
                    return replace(found, file=file)
            file.close()
    return None


def _read(text: str, path: Path) -> Unfinished | None:
    """Return as much of the game as can be read, and warn of any damage."""
    if not text:  # The disk had no room for its first turn.
        return None
    description, *turns = text.split("\n")
    try:
        found = _described(description)
    except GameUnavailable as error:
        terminal.warn_once(f"the saved game {path} cannot go on: {error}")
        return None
    except (RecursionError, *MISSHAPEN):
        terminal.warn_once(f"the saved game {path} cannot be read; restore it, or delete it")
        return None
    is_whole = True
    for line in turns:
        turn = json_object(line) or {}
        keep = turn.get("keep")
        moves = turn.get("moves")
        if type(keep) is int and 0 <= keep <= len(found.moves) and isinstance(moves, list):
            kept = found.moves[:keep] + list(map(str, moves))
            went_back = kept[: len(found.moves)] != found.moves
            if went_back or turn.get("helped"):
                found.helped = True
            found.moves = kept
            is_whole = True  # Each turn follows on from what was saved whole.
        else:
            is_whole = False
    found.saved = list(found.moves)
    del found.moves[_legal_moves(found) :]
    if not is_whole or found.moves != found.saved:
        count = counted(len(found.moves), "move")
        terminal.warn_once(f"the saved game {path} is damaged, so it goes on after {count}")
        found.helped = True  # The person may have seen cards that come later.
    return found


def _legal_moves(game: Unfinished) -> int:
    """Count the moves that come before the first illegal one."""
    _, lineup = game.match.seating(game.place)
    referee = game.match.referee(game.place, game.deal, lineup)
    with suppress(Fault):
        for move in game.moves:
            referee.move(move)
    return len(referee.state.log)


def _described(line: str) -> Unfinished:
    """Return the game that a file's first line describes, with no moves made."""
    about = json_object(line) or {}
    if not _FORMAT.items() <= about.items():
        raise BadInput("this is not an unfinished game")
    game_type = games.find_recorded(about["game"])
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
    match = Match.of(setup, everyone, games=MOST_GAMES, seed=str(about["seed"]))
    match = match.fitted_to_deck(None)
    found = Unfinished(match, int(about["place"]), int(about["deal"]), tutor=bool(about["tutor"]))
    # The first release saved none of these four.
    found.listing = bool(about.get("listing", True))
    found.to = about.get("to") and int(about["to"])
    found.games = about.get("games") and max(int(about["games"]), found.place)
    found.totals = {name: int(total) for name, total in about.get("totals", {}).items()}
    _legal_moves(found)  # This raises if its deal is not there.
    return found


def was_left_before(game: Unfinished) -> bool:
    """Say whether another saved game has the same cards."""
    own = game.file and Path(game.file.name)
    for path in home.newest_first("unfinished"):
        with suppress(OSError, RecursionError, *MISSHAPEN):
            if path != own:
                other = _described(decode(path.read_bytes()).strip().partition("\n")[0])
                if _cards(other) == _cards(game):
                    return True
    return False


def _cards(game: Unfinished) -> object:
    return game.match.game.name, game.match.pack(game.deal, 0)
