"""Small pieces of messages, and other people's text made safe to show."""

import unicodedata
from collections.abc import Collection, Iterable, Sequence


def brief(text: str, most: int = 60) -> str:
    """Someone else's text, made short enough to quote in one line."""
    text = " ".join(text.split())
    return text if len(text) <= most else text[: most - 3] + "..."


def printable(text: str) -> str:
    """`text` without what could steer a terminal: control codes and direction overrides."""
    if text.isprintable():
        return text
    return "".join("?" if _is_control(letter) else letter for letter in text.replace("\t", " "))


def _is_control(letter: str) -> bool:
    return (
        unicodedata.category(letter) in ("Cc", "Cs", "Zl", "Zp")
        or "\u202a" <= letter <= "\u202e"
        or "\u2066" <= letter <= "\u2069"
    )


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(words: Sequence[str]) -> str:
    """As in `Ada, Ben and Cy`."""
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def closest(word: str, known: Iterable[str]) -> str | None:
    """The known word that `word` may be a slip for."""
    from difflib import get_close_matches  # late: only mistakes pay for it

    return next(iter(get_close_matches(word.lower(), list(known), n=1)), None)


def suggest(word: str, known: Collection[str]) -> str:
    """The end of a complaint about an unknown word."""
    close = closest(word, known)
    return f"did you mean `{close}`?" if close else f"choose from {', '.join(known)}"


def numbered(name: str, taken: Collection[str]) -> str:
    """The first of `name`, `name-2`, `name-3` and so on that is not taken."""
    names = (f"{name}-{number}" if number > 1 else name for number in range(1, len(taken) + 2))
    return next(each for each in names if each not in taken)


def size(count: int) -> str:
    """A number of bytes, as in `512 MB`."""
    return f"{count >> 30} GB" if count % (1 << 30) == 0 else f"{count / (1 << 20):g} MB"
