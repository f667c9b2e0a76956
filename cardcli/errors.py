"""The ways things go wrong. Every message is written for the user: the cause, then the fix."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class BadInput(ValueError):
    """Bad usage, a bad file, or a player that cannot start. No game was played."""


class RunFailed(RuntimeError):
    """The run cannot go on, through no fault of a player."""


class IllegalMove(ValueError):
    """A move that cannot be read, or that the rules forbid."""


class Fault(Exception):
    """A player's `crash`, `timeout` or `illegal` move. It costs them the game."""

    def __init__(self, kind: str, cause: str, trace: str = "") -> None:
        super().__init__(kind, cause, trace)
        self.kind, self.cause, self.trace = kind, cause, trace


class Quit(Exception):
    """A person has had enough."""


@contextmanager
def at(where: str) -> Iterator[None]:
    """Put `file:line`, or an option's name, before any complaint raised inside."""
    try:
        yield
    except BadInput as error:
        raise BadInput(f"{where}: {error}" if where else str(error)) from None


class Problems(list[str]):
    """Complaints, gathered so that a file can be mended in one go."""

    @contextmanager
    def at(self, where: str) -> Iterator[None]:
        try:
            with at(where):
                yield
        except BadInput as error:
            self.append(str(error))

    def check(self) -> None:
        if self:
            more = [f"and {len(self) - 300:,} more"] if len(self) > 300 else []
            raise BadInput("\n".join(self[:300] + more))


def suggest(word: str, known: Iterable[str]) -> str:
    """The end of a complaint about an unknown word."""
    from difflib import get_close_matches  # late: only mistakes pay for it

    known = list(known)
    if close := get_close_matches(word.lower(), known, n=1):
        return f"did you mean `{close[0]}`?"
    return f"choose from {', '.join(known)}"


def missing_extra(option: str, extra: str) -> BadInput:
    return BadInput(
        f'{option} needs the `{extra}` extra; in cardcli\'s folder, run: pip install ".[{extra}]"'
    )


def brief(text: str, most: int = 60) -> str:
    """Someone else's text, made short enough to quote in one line."""
    text = " ".join(text.split())
    return text if len(text) <= most else text[: most - 3] + "..."
