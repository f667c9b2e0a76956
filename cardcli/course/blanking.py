"""This takes classmates' names out of a student's error, and leaves the rest of it whole.

A name such as `Ada Byron_17` means the classmate wherever it stands. A name of one word, such as
`max` or `bot`, may be part of the error. So it is blanked only where it can mean a person.
"""

import re
from collections.abc import Iterable

_BLANK = "[a classmate]"
# A bot raises these with words of its own. In the other kinds of error, the words are Python's.
_OWN_WORDS = re.compile(r"\b(ValueError|RuntimeError|AssertionError|Exception|SystemExit): [^;]*")


def without_classmates(error: str, own: str, everyone: Iterable[str]) -> str:
    classmates = [name for name in everyone if name != own and name in error]
    for name in sorted(classmates, key=len, reverse=True):
        if name in own:  # as `Ann Lee` is in `Mary Ann Lee`
            error = own.join(_without(name, part) for part in error.split(own))
        else:
            error = _without(name, error)
    return error


def _without(name: str, error: str) -> str:
    pattern = re.escape(name)
    as_entry = rf"(?<=another entry, ){pattern}(?=,)"
    as_folder = rf"(?:(?<=\w[/\\])|(?<=\.\.[/\\])){pattern}(?=[/\\'\"]|$)"
    error = re.sub(f"{as_entry}|{as_folder}", _BLANK, error)
    if re.search(r" |_\d+$", name):
        return re.sub(rf"(?<!\w){pattern}(?!\w|\.py:)", _BLANK, error)
    if name.isdecimal():
        return error
    as_word = re.compile(rf"(?<= ){pattern}(?![\w(\[/]|\.\w)")
    return _OWN_WORDS.sub(lambda found: as_word.sub(_BLANK, found[0]), error)
