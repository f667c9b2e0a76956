"""Reading settings as people type them, whether in a file or in an option."""

import math
import operator
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import SupportsIndex, cast

from cardcli.errors import BadInput
from cardcli.wording import brief, printable, suggest

_SECONDS = {"ms": 0.001, "": 1, "s": 1, "m": 60}
_MEGABYTES = {"m": 1, "g": 1024}


def text(value: object, what: str) -> str:
    """Check that an argument of a public function is text."""
    if not isinstance(value, str):
        raise BadInput(f"{what} must be text, not {brief(repr(value))}")
    return value


def integer(value: object, what: str) -> int:
    """Check that an argument of a public function is a whole number. NumPy's will do."""
    with suppress(TypeError):
        return operator.index(cast(SupportsIndex, value))
    raise BadInput(f"{what} must be a whole number, not {brief(repr(value))}")


def whole(text: str, what: str, low: int, high: int) -> int:
    digits = text.strip().removeprefix("+")
    if re.fullmatch(r"[0-9]{1,3}([,_][0-9]{3})+", digits):
        digits = re.sub("[,_]", "", digits)
    if not re.fullmatch(r"-?[0-9]+", digits):
        raise BadInput(f"{what} must be a whole number, not `{brief(text)}`")
    if len(digits) > 30 or not low <= int(digits) <= high:
        raise BadInput(f"{what} must be from {low:,} to {high:,}, not {brief(digits)}")
    return int(digits)


def number(text: str, what: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise BadInput(f"{what} must be a number, such as 0.5, not `{brief(text)}`") from None


def flag(text: str, what: str) -> bool:
    word = text.strip().lower()
    if word not in ("true", "yes", "on", "false", "no", "off"):
        raise BadInput(f"{what} must be true or false, not `{brief(text)}`")
    return word in ("true", "yes", "on")


def keyword(text: str) -> str:
    """Read a key or a choice, and forgive its case, spaces and hyphens."""
    return re.sub(r"[\s-]+", "_", text.strip().lower())


def one_of(text: str, what: str, choices: Iterable[str]) -> str:
    known = {keyword(choice): choice for choice in choices}
    if keyword(text) not in known:
        raise BadInput(f"unknown {what} `{brief(text)}`; {suggest(text, known.values())}")
    return known[keyword(text)]


def duration(text: str) -> float:
    """Read a time limit in seconds. `off` is infinity."""
    word = text.strip().lower()
    if word in ("off", "false"):  # a YAML 1.1 tool rewrites `off` as `false`
        return math.inf
    found = re.fullmatch(r"([0-9]{1,9}\.?[0-9]*|\.[0-9]+) *(ms|s|m|)", word)
    if not found or not float(found[1]):
        raise BadInput(f"`{brief(text)}` is not a time limit; write 500ms, 5s, 2m or off")
    return float(found[1]) * _SECONDS[found[2]]


def size(text: str) -> int:
    """Read a size in bytes. A GB is 1,024 MB."""
    found = re.fullmatch(r"([0-9]{1,7}(\.[0-9]+)?) *([mg])(i?b)?", text.strip().lower())
    megabytes = 0
    if found:
        megabytes = round(float(found[1]) * _MEGABYTES[found[3]])
    if not 1 <= megabytes <= 1 << 20:
        raise BadInput(f"`{brief(text)}` is not a size from 1MB to 1024GB; write 512MB or 2GB")
    return megabytes << 20


def player_name(text: str) -> str:
    if not text.strip():
        raise BadInput("a name cannot be empty")
    if printable(text) != text:
        raise BadInput(f"the name {brief(ascii(text))} holds a control character; take it out")
    return text.strip()


def seed(text: str) -> str:
    if not text.strip() or printable(text) != text:
        raise BadInput("a seed is a number or one line of text")
    return text
