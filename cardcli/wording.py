"""Small pieces of messages, and other people's text made safe to show."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from textwrap import fill


def brief(text: str, most: int = 60) -> str:
    """Make someone else's text short enough to quote in one line."""
    text = " ".join(text.split())
    return text if len(text) <= most else text[: most - 3] + "..."


def printable(text: str) -> str:
    """Replace what could steer a terminal: control codes and direction overrides."""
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


def listed(words: Sequence[str], last: str = "and") -> str:
    """Join words as in `Ada, Ben and Cy`."""
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def totals_in_words(totals: Mapping[str, int], sides: Mapping[str, int]) -> str:
    """Return a text such as `Totals: Ada and Cy 7, Ben and Di 3.` Both mappings are by name."""
    groups = defaultdict(list)
    for name, total in Counter(totals).most_common():
        # Partners have one total, unless a robot took over from one of them.
        groups[sides.get(name, name), total].append(name)
    parts = [f"{listed(names)} {total:,}" for (_, total), names in groups.items()]
    return f"Totals: {', '.join(parts)}."


def closest(word: str, known: Iterable[str]) -> str | None:
    """Return the known word that `word` may be a slip for."""
    from difflib import get_close_matches  # late: only mistakes pay for it

    return next(iter(get_close_matches(word.lower(), list(known), n=1)), None)


def suggest(word: str, known: Collection[str], otherwise: str = "") -> str:
    """Return the end of a complaint about an unknown word. `otherwise` ends a list of choices."""
    close = closest(word, known)
    if close:
        return f"did you mean `{close}`?"
    return f"choose from {', '.join(filter(None, [*known, otherwise]))}"


def numbered(name: str, taken: Collection[str]) -> str:
    """Return the first of `name`, `name-2`, `name-3` and so on that is not taken."""
    free = name
    number = 1
    while free in taken:
        number += 1
        free = f"{name}-{number}"
    return free


def size(count: int) -> str:
    """Write a number of bytes, as in `512 MB`."""
    return f"{count >> 30} GB" if count % (1 << 30) == 0 else f"{count / (1 << 20):g} MB"


def wrapped(text: str, width: int) -> str:
    """Wrap each line. The rest of an item goes on under its text, or under its last column."""
    lines = []
    for line in text.split("\n"):
        if len(line) > width:
            indent = " " * min(_indent(line, width), width // 2)
            line = fill(line, width, subsequent_indent=indent, break_on_hyphens=False)
        lines.append(line)
    return "\n".join(lines)


def in_columns(cells: Sequence[str], width: int, gap: int) -> list[str]:
    """Return indented lines, with as many cells on each as fit."""
    each = max(map(len, cells), default=0) + gap
    across = max(width // each, 1)
    return [
        "  " + "".join(cell.ljust(each) for cell in cells[row : row + across]).rstrip()
        for row in range(0, len(cells), across)
    ]


def _indent(line: str, width: int) -> int:
    last_column = re.match(rf" +\S.{{0,{width // 3}}}  (?=\S)", line)
    if last_column:
        return last_column.end()
    item = re.match(r" +(- |\d+\. )?", line)
    return item.end() if item else 0


_KEYS = "qwertyuiopasdfghjklzxcvbnm"
_LAYOUTS = {"Greek": ";ςερτυθιοπασδφγηξκλζχψωβνμ", "Russian": "йцукенгшщзфывапролдячсмить"}


def wrong_layout(typed: str) -> str:
    """Return a sentence about a line that was not understood, if it seems in another layout."""
    for name, letters in _LAYOUTS.items():
        if any(letter.isalpha() and letter in letters for letter in typed.lower()):
            latin = brief(typed.lower().translate(str.maketrans(letters, _KEYS)), 30)
            return f"Your keyboard layout is {name}; in a Latin one, those keys give `{latin}`."
    return ""
