"""The ways things go wrong. Every message is written for the user: the cause, then the fix."""

from collections.abc import Iterator
from contextlib import contextmanager


class BadInput(ValueError):
    """Bad usage, a bad file, or a player that cannot start. No game was played."""


class GameUnavailable(BadInput):
    """No installed package has this game, or the one that has it is broken."""


class RunFailed(RuntimeError):
    """The run cannot go on, through no fault of a player."""


class InputEnded(RunFailed):
    """A file or a pipe of typed lines has run out."""


class IllegalMove(ValueError):
    """A move that cannot be read, or that the rules forbid."""


RETIRED = "retired"
FAULTS = ("timeout", "crash", "illegal", RETIRED)


class Fault(Exception):
    """One of the FAULTS. It costs a player the game."""

    def __init__(
        self, kind: str, cause: str, trace: str = "", recorded: str = "", has_line: bool = False
    ) -> None:
        """A record keeps `recorded`, if the cause holds text that may differ between equal runs.

        `has_line`: the cause names a line of the bot's code, so it is clear without the `trace`.
        """
        super().__init__(kind, cause, trace, recorded or cause, has_line)
        self.kind = kind
        self.cause = cause
        self.trace = trace
        self.recorded = recorded or cause
        self.has_line = has_line


class OverLimit(Fault):
    """A bot or its build took more than it is allowed. That is its own fault on any machine."""


class Quit(Exception):
    """A person has had enough."""


@contextmanager
def at(where: str) -> Iterator[None]:
    """Put `file:line`, or an option's name, before any complaint raised inside."""
    try:
        yield
    except BadInput as error:
        kind = GameUnavailable if isinstance(error, GameUnavailable) else BadInput
        raise kind(f"{where}: {error}" if where else str(error)) from None


class Problems(list[str]):
    """Complaints, gathered so that a file can be fixed in one go. A `with` block raises them."""

    @contextmanager
    def at(self, where: str) -> Iterator[None]:
        try:
            with at(where):
                yield
        except BadInput as error:
            self.append(str(error))

    def __enter__(self) -> "Problems":
        return self

    def __exit__(self, kind: object, error: object, trace: object) -> None:
        if error is None:
            self.check()

    def check(self) -> None:
        lines = list(dict.fromkeys(self))
        if len(lines) > 300:
            lines[300:] = [f"and {len(lines) - 300:,} more"]
        if lines:
            raise BadInput("\n".join(lines))


def missing_extra(option: str, extra: str) -> BadInput:
    source = f'".[{extra}]"'
    return BadInput(
        f"{option} needs the `{extra}` extra. In cardcli's folder, run the installer that you "
        f"used: pip install {source}, pipx install --force {source} "
        f"or uv tool install --force {source}"
    )
