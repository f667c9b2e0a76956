"""The folder for a person's own games. Whatever is wrong with it, play goes on."""

import os
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from cardcli.engine.referee import judge
from cardcli.entries.entry import HUMAN
from cardcli.errors import BadInput
from cardcli.records.format import Header, RecordedGame, read_game, read_header
from cardcli.system import terminal
from cardcli.system.text import decode


def folder() -> Path:
    if chosen := os.environ.get("CARDCLI_HOME"):
        return Path(os.path.expanduser(chosen))
    variable, usual = {
        "win32": ("LOCALAPPDATA", "~/AppData/Local"),
        "darwin": ("", "~/Library/Application Support"),
    }.get(sys.platform, ("XDG_DATA_HOME", "~/.local/share"))
    return Path(os.environ.get(variable) or os.path.expanduser(usual), "cardcli")


def new_path(kind: str) -> Path:
    """A file of its own for each game, so that two terminals never share one. They sort by time."""
    (place := folder() / kind).mkdir(parents=True, exist_ok=True)
    return place / f"{datetime.now(UTC):%Y-%m-%dT%H%M%S.%f}-{os.getpid()}.jsonl"


def newest_first(kind: str) -> list[Path]:
    with suppress(OSError):
        return sorted((folder() / kind).glob("*.jsonl"), reverse=True)
    return []


@cache
def warn_once() -> None:
    terminal.warn(f"games cannot be kept in {folder()}; set CARDCLI_HOME to another folder")


def _records() -> Iterator[tuple[Path, Header, RecordedGame]]:
    for path in newest_first("games"):
        with suppress(OSError, BadInput, ValueError):
            first, second = decode(path.read_bytes()).strip().split("\n")
            header = read_header(first, str(path))
            yield path, header, read_game(second, header, str(path))


def last_record() -> Path | None:
    return next((path for path, _, _ in _records()), None)


class PastGames:
    """A person's finished games: each is kept as a record, and counted in their score."""

    def __init__(self) -> None:
        self.unsaved: list[tuple[Header, RecordedGame]] = []

    def keep(self, header: Header, line: str) -> None:
        """`line` must be of game 1."""
        try:
            path = new_path("games")
            (draft := path.with_suffix(".tmp")).write_bytes(f"{header.line()}\n{line}\n".encode())
            draft.replace(path)
        except OSError:
            warn_once()
            self.unsaved.append((header, read_game(line, header, "")))

    def results(self, like: Header, person: str) -> Counter[str]:
        """Of the games without help, at a table with the same players."""
        results: Counter[str] = Counter()
        for header, game in [*self.unsaved, *((header, game) for _, header, game in _records())]:
            if not header.helped and _table(header) == _table(like) and person in game.players:
                results[
                    judge(header.game, game.scores, game.faults)[game.players.index(person)]
                ] += 1
        return results


def _table(header: Header) -> object:
    players = [
        each.name if each.fingerprint == HUMAN else f"{each.fingerprint} {each.params}"
        for each in header.players
    ]
    return header.game.name, header.game.sides(header.seats), sorted(players)
