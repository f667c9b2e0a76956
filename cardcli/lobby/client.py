"""`join`: what `nc` does, with colour, and a typed line that arriving ones leave alone."""

import os
import shutil
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from getpass import getpass
from textwrap import wrap

from cardcli.engine.game import Display
from cardcli.errors import BadInput, Quit, RunFailed
from cardcli.lobby.protocol import (
    ASK_NAME,
    ASK_PASSWORD,
    CLOSING,
    PASSWORD_VARIABLE,
    WELCOME,
    goodbye,
    host_and_port,
)
from cardcli.system import signals, terminal
from cardcli.system.line_input import ask, edited_line, line_editor

_PROMPT = "> "


class Client:
    """A connection to a lobby, from this terminal."""

    def __init__(self, host: str, port: int) -> None:
        try:
            self.connection = socket.create_connection((host, port), timeout=5)
        except (OSError, UnicodeError) as error:
            raise RunFailed(
                f"no server answers at {host_and_port(host, port)} "
                f"({getattr(error, 'strerror', None) or error}); "
                "check the address, or start one with `cardcli serve`"
            ) from None
        self.lines = self._arriving()
        self.last = ""
        self.ended = self.quitting = False

    def _arriving(self) -> Iterator[str]:
        with suppress(OSError), self.connection.makefile("rb") as stream:
            while data := stream.readline(1 << 16):
                self.last = data.decode(errors="replace").rstrip("\r\n")
                yield self.last

    def _send(self, line: str) -> None:
        self.quitting |= line.strip().lower() in ("quit", "exit")
        with suppress(OSError):  # the reading side reports a lost connection
            self.connection.sendall(line.rstrip("\r\n").encode(errors="replace") + b"\n")

    def visit(self, name: str | None) -> None:
        self._introduce(name)
        if terminal.width() < Display.width:
            self._send(f"width {terminal.width() + 2}")
        if terminal.is_terminal(sys.stdin) and terminal.takes_escapes(sys.stderr) and line_editor():
            self._converse()
        else:
            threading.Thread(target=self._pass_on_stdin, daemon=True).start()
            for line in self.lines:
                terminal.show(line, signs=False)
        if not self.quitting and self.last != goodbye(CLOSING):
            raise RunFailed("the server ended the connection; `cardcli join` again to go back")

    def _introduce(self, name: str | None) -> None:
        for line in self.lines:
            self.connection.settimeout(None)
            if line == ASK_NAME:
                self._send(name or _answer(f"{line} ", "give --name"))
                name = None
            elif line == ASK_PASSWORD:
                self._send(_password() or _answer("Password: ", f"set {PASSWORD_VARIABLE}"))
            else:
                terminal.show(line)
                if line.startswith(WELCOME):
                    return
        if not self.quitting:
            raise RunFailed(
                "you were not let in; check the address, and the password if there is one"
            )

    def _pass_on_stdin(self) -> None:
        for line in sys.stdin or ():
            self._send(line)
        self._send("quit")

    def _converse(self) -> None:
        def listen() -> None:
            for line in self.lines:
                terminal.emit(_above_the_prompt(line))
            self.ended = True
            if not self.quitting:
                signals.interrupt_typing()

        # A long line scrolls sideways, so the cursor's row is always the prompt's.
        if editor := line_editor():
            editor.parse_and_bind("set horizontal-scroll-mode on")
        listener = threading.Thread(target=listen, daemon=True)
        try:
            listener.start()
            while not self.quitting:
                try:
                    self._send(edited_line(_PROMPT))
                except EOFError:
                    terminal.say()
                    self._send("quit")
        except KeyboardInterrupt:
            terminal.emit(terminal.CLEAR_LINE)
            if not self.ended:
                raise
        listener.join(2)


def _above_the_prompt(line: str) -> str:
    """Codes that open a row above what is being typed and put the cursor back, unknown to readline.

    A long line goes on in indented rows, so that no part of it can pass for a line of its own.
    """
    columns = shutil.get_terminal_size().columns
    text = terminal.fit(line)
    rows = [text] if len(text) < columns else wrap(text, columns - 1, subsequent_indent="    ")
    chat = line.startswith("<")
    signs = not line.startswith("Your move")
    make_room = "\x1bD\x1b[A"
    save = "\x1b7"
    insert = "\x1b[L\r"
    restore = "\x1b8\x1b[B"
    return "".join(
        make_room
        + save
        + insert
        + (row if chat else terminal.with_cards(row, sys.stderr, signs))
        + restore
        for row in rows
    )


def _password() -> str | None:
    if PASSWORD_VARIABLE in os.environ or not terminal.is_terminal(sys.stdin):
        return os.environ.get(PASSWORD_VARIABLE)
    try:
        return getpass(stream=sys.stderr)
    except EOFError:
        terminal.say()
        raise BadInput(f"no password was typed; type one, or set {PASSWORD_VARIABLE}") from None


def _answer(question: str, fix: str) -> str:
    try:
        return ask(question)
    except (RunFailed, Quit):
        raise BadInput(f"the server needs a name or a password; {fix}") from None
