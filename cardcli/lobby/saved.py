"""`cardcli join` saves two things in a person's own folder: its token, and finished games."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import IO

from cardcli.errors import BadInput
from cardcli.lobby.protocol import normalized
from cardcli.records import home
from cardcli.records.file import as_bytes, keep_own_game
from cardcli.records.format import json_object, read_game, read_header
from cardcli.records.replay import Replay
from cardcli.system import limits

_MARK = {"format": "cardcli-token", "version": 1}
_RECENT = 20  # games, among which one that is sent again is looked for


class SavedToken:
    """A token's file is locked while in use, so that a second terminal does not take the seat."""

    def __init__(self, address: str) -> None:
        self.address = address
        self.token = ""
        self.file: IO[bytes] | None = None

    def find(self, name: str | None) -> None:
        """Take over the latest one that was left for this address, and `name` if there is one."""
        wanted = {**_MARK, "address": self.address}
        if name:
            wanted["name"] = normalized(name)
        for path in home.newest_first("tokens"):
            with suppress(OSError):
                saved = json_object(path.read_bytes()) or {}
                if wanted.items() <= saved.items() and self._claim(path):
                    self.token = str(saved.get("token"))
                    return

    def _claim(self, path: Path) -> bool:
        """Lock a file, and say whether it was free."""
        file = open(path, "rb")  # noqa: SIM115
        if limits.lock(file.fileno()):
            self.file = file
        else:
            file.close()
        return self.file is file

    def keep(self, name: str, token: str) -> None:
        if token == self.token:
            return
        self.delete()
        self.token = token
        line = {**_MARK, "address": self.address, "name": normalized(name), "token": token}
        with suppress(OSError):  # this terminal can still rejoin
            path = home.new_path("tokens")
            path.touch(0o600)
            if self._claim(path):
                path.write_text(json.dumps(line))

    def delete(self) -> None:
        self.token = ""
        if self.file:
            self.file.close()
            with suppress(OSError):
                os.unlink(self.file.name)
        self.file = None


def keep_game(text: str) -> str:
    """Keep a record's two lines, as the server sends them. Return what to tell the person."""
    first, _, second = text.partition("\t")
    data = as_bytes([first, second])
    try:
        header = read_header(first, "")
        Replay(header.game, read_game(second, header, "")).verify()
        if any(path.read_bytes() == data for path in home.newest_first("games")[:_RECENT]):
            return ""
        keep_own_game([first, second])
    except BadInput:
        return "This cardcli cannot read the server's record, so the game was not kept."
    except OSError:
        return f"The game cannot be kept in {home.folder()}; set CARDCLI_HOME to another folder."
    return "The game is kept for `cardcli stats` and `cardcli practice`."
