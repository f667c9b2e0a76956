"""Settings as a tree that keeps each value as typed, and where it was typed."""

import math
import os
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, replace
from numbers import Real
from pathlib import Path

from cardcli import parse
from cardcli.errors import BadInput, Problems
from cardcli.system.text import UNREADABLE
from cardcli.wording import brief

DEEPEST = 20
MOST_VALUES = 100_000
_NULLS = ("", "~", "null", "Null", "NULL")


@dataclass(frozen=True)
class Node:
    """A Node holds a text, a list or a mapping, and where it was typed."""

    value: "str | list[Node] | dict[str, Node]"
    where: str  # `file:line`, an option, or a keyword of Python
    plain: bool = True  # not in quotes
    folder: Path = Path()  # where a relative path starts
    tag: str = ""  # YAML's, such as `float`
    has_text_key: bool = True  # false for the 5 of `{2: 5}`
    given: object = None  # the value itself, if it comes from Python

    @classmethod
    def of(cls, value: object, where: str, depth: int = 1) -> "Node":
        """Make the tree of a value that comes from Python."""
        if isinstance(value, Mapping | list | tuple) and depth > DEEPEST:
            raise BadInput(f"{where}: nested more than {DEEPEST} deep, which is the limit")
        if isinstance(value, Mapping):
            pairs = {
                str(key): replace(cls.of(item, where, depth + 1), has_text_key=isinstance(key, str))
                for key, item in value.items()
            }
            if len(pairs) < len(value):
                raise BadInput(f"{where}: two keys read the same as text; keep one")
            return cls(pairs, where, given=value)
        if isinstance(value, list | tuple):
            return cls([cls.of(item, where, depth + 1) for item in value], where, given=value)
        if isinstance(value, str | os.PathLike):
            return cls(os.fsdecode(value), where, plain=False, given=value)
        if callable(value):
            named = getattr(value, "func", value)  # a `partial` has no name of its own
            name = getattr(named, "__name__", type(named).__name__)
            return cls(name, where, plain=False, given=value)
        if value is None:
            return cls("", where)
        if isinstance(value, Real) or getattr(value, "shape", None) == ():  # NumPy's True
            return cls(str(value), where, given=value)
        raise BadInput(
            f"{where}: a {type(value).__name__} cannot be a setting; "
            "give text, a number, a list or a mapping"
        )

    @property
    def function(self) -> Callable[..., object] | None:
        """Return the function, if this is a player from Python. `value` is then its name."""
        return self.given if callable(self.given) else None

    @property
    def is_null(self) -> bool:
        return self.plain and self.value in _NULLS

    def text(self, what: str) -> str:
        if not isinstance(self.value, str):
            raise BadInput(f"{what} must be a single value, not {self._kind()}")
        if self.function:
            raise BadInput(f"{what} cannot be a function; only a player can")
        if UNREADABLE in self.value:
            raise BadInput("this line is not UTF-8; save the file as UTF-8")
        if "\0" in self.value:
            raise BadInput(f"{what} holds a NUL character; take it out")
        return self.value

    def items(self, what: str) -> list["Node"]:
        if not isinstance(self.value, list):
            raise BadInput(f"{what} must be a list, such as [a, b], not {self._kind()}")
        return self.value

    def one_or_more(self) -> list["Node"]:
        """Return a list's items. Any other value stands for a list of one."""
        if isinstance(self.value, list):
            return self.value
        return [self]

    def pairs(self, what: str) -> dict[str, "Node"]:
        if not isinstance(self.value, dict):
            raise BadInput(f"{what} must be `key: value` pairs, not {self._kind()}")
        return self.value

    def settings(
        self, what: str, known: Iterable[str], problems: Problems | None = None
    ) -> dict[str, "Node"]:
        """Return the pairs by their proper keys. Blank ones are left out.

        A wrong key goes into `problems`, if they are given.
        """
        found: dict[str, Node] = {}
        for typed, node in self.pairs(what).items():
            with nullcontext() if problems is None else problems.at(node.where):
                key = parse.one_of(typed, "key", known)
                if key in found:
                    raise BadInput(f"`{key}` is given twice; keep one")
                if not node.is_null or (key == "name" and node.value):
                    found[key] = node
        return found

    def _kind(self) -> str:
        if isinstance(self.value, str):
            return f"`{brief(self.value)}`"
        if isinstance(self.value, list):
            return "a list"
        return "`key: value` pairs"


def scalar(text: str) -> object:
    """Return what a text without quotes means, by YAML 1.2's core schema."""
    if text in _NULLS:
        return None
    if text in ("true", "True", "TRUE", "false", "False", "FALSE"):
        return text.lower() == "true"
    if re.fullmatch(r"[-+]?[0-9]{1,300}", text):
        return int(text)
    if re.fullmatch(r"0o[0-7]{1,300}|0x[0-9a-fA-F]{1,300}", text):
        return int(text, 0)
    endless = re.fullmatch(r"[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)", text)
    if endless or re.fullmatch(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?", text):
        if endless or not math.isfinite(float(text)):
            raise BadInput(f"`{brief(text)}` cannot go into JSON; give a finite number")
        return float(text)
    return text
