"""`join` does what `nc` does. At a terminal it also edits lines, and connects again if needed."""

import os
import re
import shutil
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from getpass import getpass
from textwrap import wrap

from cardcli.engine.game import Display
from cardcli.engine.prompt import QUIT
from cardcli.errors import BadInput, Quit, RunFailed
from cardcli.lobby import protocol
from cardcli.lobby.protocol import PASSWORD_VARIABLE
from cardcli.lobby.saved import SavedToken, keep_game
from cardcli.system import signals, terminal
from cardcli.system.line_input import ask, edited_line, line_editor

_PROMPT = "> "
_PING_SECONDS = 2
_MOST_SILENCE = 8  # seconds, after which the line is taken to be frozen
_RECONNECT_SECONDS = 120
_OPEN_A_ROW = "\x1bD\x1b[A\x1b7\x1b[L\r"  # make room, save the cursor, and insert a row
_BACK_TO_THE_PROMPT = "\x1b8\x1b[B"
_QUESTION = "Your move"
_NEW_DEAL_OR_STAKE = re.compile(r"(Game|Round) \d+: |\S+ staked ")


class Link:
    """A Link is one connection to the server."""

    def __init__(self, host: str, port: int) -> None:
        try:
            self.socket = socket.create_connection((host, port), timeout=5)
            self.address = protocol.host_and_port(*self.socket.getpeername()[:2])
        except (OSError, UnicodeError) as error:
            raise RunFailed(
                f"no server answers at {protocol.host_and_port(host, port)} "
                f"({getattr(error, 'strerror', None) or error}); "
                "check the address, or start one with `cardcli serve`"
            ) from None
        self.lines = self._arriving()
        self.last = ""
        self.is_over = threading.Event()

    def _arriving(self) -> Iterator[str]:
        with suppress(OSError), self.socket, self.socket.makefile("rb") as stream:
            for data in iter(lambda: stream.readline(1 << 16), b""):
                if data.endswith(b"\n"):  # else it was cut short
                    self.last = data.decode(errors="replace").rstrip("\r\n")
                    yield self.last
        self.is_over.set()

    def send(self, line: str) -> None:
        with suppress(OSError):  # the reading side reports a lost connection
            self.socket.sendall(line.rstrip("\r\n").encode(errors="replace") + b"\n")

    @property
    def was_dismissed(self) -> bool:
        return self.last == f"{protocol.GOODBYE}." or self.last.startswith(f"{protocol.GOODBYE}: ")


class Client:
    """A Client makes one visit to a lobby, from this terminal."""

    def __init__(self, host: str, port: int, password: str = "") -> None:
        self.address = host, port
        self.link = Link(host, port)
        self.saved = SavedToken(self.link.address)
        self.at_terminal = terminal.is_terminal(sys.stdin)
        self.name = ""
        self.password = password
        self.question = ""  # for which the bell rang last
        self.show: Callable[[str], None] = lambda line: terminal.show(line, signs=False)
        self.is_in = False
        self.awaits_token = False
        self.ended = False  # nothing more will arrive
        self.quitting = False

    def visit(self, name: str | None) -> None:
        if self.at_terminal:
            self.saved.find(name)
        if not self._introduce(name, can_ask=True):
            if self.quitting:
                return
            raise RunFailed(
                "you were not let in; check the address, and the password if there is one"
            )
        if self.at_terminal:
            threading.Thread(target=self._ping, daemon=True).start()
        try:
            if self.at_terminal and terminal.takes_escapes(sys.stderr) and line_editor():
                self._converse()
            else:
                threading.Thread(target=self._pass_on_stdin, daemon=True).start()
                self._listen()
        except KeyboardInterrupt:  # the others need not wait for somebody who chose to go
            self._type("quit")
            raise
        finally:
            self._give_up_token()
        if not self.quitting and self.link.last != protocol.goodbye(protocol.CLOSING):
            raise RunFailed("the server ended the connection; `cardcli join` again to go back")

    def _give_up_token(self) -> None:
        """Delete the token only after the server's goodbye, as a `quit` may be lost on the way."""
        if self.saved.token and self.quitting:
            self.link.is_over.wait(1)
        if self.link.was_dismissed:
            self.saved.delete()
        elif self.saved.token and self.quitting:
            terminal.say(
                "The server did not answer. To take your seat again, run the same command."
            )

    def _introduce(self, name: str | None, can_ask: bool) -> bool:
        """Offer the token, and failing that the name. Say whether the server let us in."""
        link = self.link
        answers = []
        if self.saved.token:
            answers.append(f"rejoin {self.saved.token}")
        if name:
            answers.append(name)
        for line in link.lines:
            if line == protocol.ASK_NAME:
                if answers:
                    answer = answers.pop(0)
                elif can_ask:
                    answer = _answer(f"{line} ", "give --name")
                else:
                    return False
                link.send(answer)
                self.quitting |= is_quit(answer)
            elif line == protocol.ASK_PASSWORD:
                if can_ask and not self.password:
                    self.password = _password() or _answer("Password: ", f"set {PASSWORD_VARIABLE}")
                link.send(self.password)
            elif line == protocol.NO_SEAT:
                self.saved.delete()
                self.show("Your last seat is no longer held.")
            else:
                self.show(line)
                if line.startswith(protocol.WELCOME):
                    self._settle_in(_name_in(line))
                    return True
        return False

    def _settle_in(self, name: str) -> None:
        self.name = name
        self.link.socket.settimeout(_MOST_SILENCE if self.saved.token else None)
        if terminal.width() < Display.width:
            self.link.send(f"width {terminal.width() + 2}")
        if self.at_terminal:
            self.awaits_token = True
            self.link.send("token")
        self.is_in = True

    def _listen(self) -> None:
        while True:
            for line in self.link.lines:
                self._hear(line)
            self.is_in = False
            if self.quitting or self.link.was_dismissed or not self._reconnect():
                return

    def _hear(self, line: str) -> None:
        if not self.at_terminal:
            self.show(line)
        elif self.awaits_token and line.startswith(protocol.YOUR_TOKEN):
            self.awaits_token = False
            self.saved.keep(self.name, line.removeprefix(protocol.YOUR_TOKEN))
            self.link.socket.settimeout(_MOST_SILENCE)
            self.link.send("terminal")
        elif line.startswith(protocol.FINISHED_GAME):
            told = keep_game(line.removeprefix(protocol.FINISHED_GAME))
            if told:
                self.show(told)
        elif line != protocol.PONG:
            self.show(line)
            self._ring_at_a_new_turn(line)

    def _ring_at_a_new_turn(self, line: str) -> None:
        """The server asks again after every reply, such as that to `help`, which is no new turn."""
        if _NEW_DEAL_OR_STAKE.match(line):  # after these, a new turn may have the same question
            self.question = ""
        elif line.startswith(_QUESTION) and line != self.question:
            self.question = line
            if terminal.is_terminal(sys.stderr):
                terminal.emit("\a")

    def _reconnect(self) -> bool:
        if not self.saved.token:
            return False
        self.show("The connection is lost. Connecting again...")
        deadline = time.monotonic() + _RECONNECT_SECONDS
        while time.monotonic() < deadline and not self.quitting:
            with suppress(RunFailed):
                self.link = Link(*self.address)
                if self._introduce(self.name, can_ask=False):
                    return True
                name_is_refused = self.link.last == protocol.ASK_NAME and not self.saved.token
                if self.link.was_dismissed or name_is_refused:
                    return False
            time.sleep(1)
        return False

    def _ping(self) -> None:
        """Only by pings can either side tell a frozen line from a slow player."""
        while True:
            time.sleep(_PING_SECONDS)
            link = self.link
            if self.is_in and self.saved.token:
                link.send("ping")

    def _type(self, line: str) -> None:
        self.quitting |= is_quit(line)
        link = self.link
        if self.is_in:
            link.send(line)
        elif self.at_terminal and not self.quitting:
            self.show("That line was not sent, as there is no connection yet.")

    def _end_of_input(self) -> None:
        """Ctrl-D means `quit`, but a closed terminal leaves the seat to be held."""
        if not self.at_terminal or terminal.is_terminal(sys.stdin):
            self._type("quit")

    def _pass_on_stdin(self) -> None:
        with suppress(OSError):
            for line in sys.stdin or ():
                self._type(line)
        self._end_of_input()

    def _converse(self) -> None:
        """Let the person edit a line, while the server's lines arrive above it."""

        def listen() -> None:
            self._listen()
            self.ended = True
            if not self.quitting:
                signals.interrupt_typing()

        self.show = lambda line: terminal.emit(_above_the_prompt(line))
        # A long line scrolls sideways, so the cursor's row is always the prompt's.
        editor = line_editor()
        if editor:
            editor.parse_and_bind("set horizontal-scroll-mode on")
        listener = threading.Thread(target=listen, daemon=True)
        try:
            listener.start()
            while not self.quitting:
                self._type(edited_line(_PROMPT))
        except (EOFError, OSError):
            terminal.say()
            self._end_of_input()
        except KeyboardInterrupt:
            terminal.emit(terminal.CLEAR_LINE)
            if not self.ended:
                raise
        listener.join(2 if self.quitting else 0)


def _above_the_prompt(line: str) -> str:
    """Return codes that show a line above what is being typed, without readline's knowing.

    A long line goes on in indented rows, so that no part of it can pass for a line of its own.
    """
    columns = shutil.get_terminal_size().columns
    text = terminal.fit(line)
    rows = [text]
    if len(text) >= columns:
        rows = wrap(text, columns - 1, subsequent_indent="    ")
    is_chat = line.startswith("<")
    if not is_chat:
        signs = not line.startswith(_QUESTION)
        rows = [terminal.with_cards(row, sys.stderr, signs) for row in rows]
    return "".join(_OPEN_A_ROW + row + _BACK_TO_THE_PROMPT for row in rows)


def _name_in(welcome: str) -> str:
    """Return the name in a line such as "Welcome back, Ada."."""
    after_comma = welcome.partition(", ")[2]
    return after_comma.split(" ")[0].removesuffix(".")


def is_quit(line: str) -> bool:
    return line.strip().lower() in QUIT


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
