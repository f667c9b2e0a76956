"""A bot's `params`: as JSON, which a record and a program get, and as Python gave them."""

import math
from collections.abc import Mapping
from fractions import Fraction

from cardcli.cards import Card
from cardcli.settings.node import Node, scalar
from cardcli.system import terminal
from cardcli.wording import brief

_TAGS = {
    "str": str,
    "int": int,
    "float": float,
    "bool": bool,
    "null": type(None),
    "seq": list,
    "map": dict,
}


def as_json(node: Node) -> object:
    """Return the value by YAML 1.2's core schema, but with every key as text."""
    value: object
    if isinstance(node.value, list):
        value = [as_json(item) for item in node.value]
    elif isinstance(node.value, dict):
        value = {key: as_json(item) for key, item in node.value.items()}
    elif node.plain:
        value = scalar(node.text("a value"))
    else:
        value = node.text("a value")
    if node.tag == "float" and type(value) is int and value.bit_length() < 1000:
        return float(value)
    if node.tag and type(value) is not _TAGS[node.tag]:
        terminal.warn_once(
            f"{node.where}: the tag !!{node.tag} does not fit its value, so it is ignored"
        )
    return value


def as_given(node: Node) -> object:
    """Return a value from Python with its own keys, tuples and infinities. A path is its text."""
    given = node.given
    if isinstance(given, Mapping) and isinstance(node.value, dict):
        return {_key(key): as_given(node.value[str(key)]) for key in given}
    if isinstance(node.value, list):
        items = [as_given(item) for item in node.value]
        return tuple(items) if isinstance(given, tuple) else items
    if isinstance(given, float) and not math.isfinite(given):
        return float(given)
    if isinstance(given, Card | Fraction):
        return given
    return as_json(node)


def _key(key: object) -> object:
    """Another process could not rebuild a key whose class is in the caller's own script."""
    package = type(key).__module__.partition(".")[0]
    if package in ("builtins", "cardcli", "fractions", "numpy"):
        return key
    if isinstance(key, int):
        return int(key)
    return str(key)


def warn_of_changes(node: Node) -> None:
    """Warn of what will not reach a bot as it was written, once it has gone through JSON."""
    if isinstance(node.value, list):
        for item in node.value:
            warn_of_changes(item)
    elif isinstance(node.value, dict):
        keys = [key for key, item in node.value.items() if not item.has_text_key]
        if keys:
            terminal.warn_once(
                f"{node.where}: a key in `params` reaches the bot as text, so {brief(keys[0])} "
                f'is "{brief(keys[0])}" there; quote the keys to confirm that'
            )
        for item in node.value.values():
            warn_of_changes(item)
    elif isinstance(node.given, float) and not math.isfinite(node.given):
        terminal.warn_once(f"{node.where}: JSON has no {node.value}, so a program gets it as text")
