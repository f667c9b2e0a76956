"""An entry's `grid`: one entry for each combination of some params."""

import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from math import prod

from cardcli import parse
from cardcli.entries.entry import Entry
from cardcli.entries.spec import split_params
from cardcli.errors import BadInput
from cardcli.settings.node import Node
from cardcli.settings.params import as_json
from cardcli.wording import printable


def combinations(node: Node, most: int) -> Iterator[tuple[Node, str]]:
    """Yield the entry once for each combination, which goes in its `params`, and a label."""
    keys = dict(node.value) if isinstance(node.value, dict) else {}
    typed = {parse.keyword(key): key for key in keys}  # how each key was spelled
    if "grid" not in typed:
        yield node, ""
        return
    grid = keys.pop(typed["grid"])
    if grid.is_null:
        yield replace(node, value=keys), ""
        return
    axes = {key: _values(key, each) for key, each in grid.pairs("`grid`").items()}
    count = prod(len(values) for values in axes.values())
    if count > most:
        raise BadInput(f"this `grid` makes {count:,} players, over the limit of {most:,}")
    strategy = keys.get(typed.get("strategy", ""))
    if strategy:
        _, own_params, _ = split_params(str(strategy.value))
        twice = axes.keys() & own_params
        if twice:
            raise BadInput(f"`{min(twice)}` is in both `strategy` and `grid`; keep one")
    params = keys.pop(typed.get("params", ""), None)
    fixed = params.pairs("`params`") if params and not params.is_null else {}
    for values in product(*axes.values()):
        chosen = dict(zip(axes, values, strict=True))
        # A copy of `grid`, so that values from Python still arrive as they were given.
        merged = replace(grid, value=fixed | chosen)
        label = ",".join(f"{key}={_spelled(value)}" for key, value in chosen.items())
        yield replace(node, value=keys | {"params": merged}), label


def _values(key: str, node: Node) -> list[Node]:
    values = node.items(f"`{key}` in `grid`")
    if not values:
        raise BadInput(f"`{key}` in `grid` has no value; list some, as in [0, 1, 2]")
    if len({repr(as_json(each)) for each in values}) < len(values):
        raise BadInput(f"`{key}` in `grid` has a value twice; keep one")
    return values


def _spelled(node: Node) -> str:
    if isinstance(node.value, str):
        return node.value or "null"
    return json.dumps(as_json(node), separators=(",", ":"), ensure_ascii=False)


def labelled(entry: Entry, label: str) -> Entry:
    """Name the entry after its values, as `bot.py:spade=1` would be."""
    if not label:
        return entry
    if entry.name:
        return replace(entry, name=printable(f"{entry.name}:{label}"))
    if entry.label:
        return replace(entry, label=f"{entry.label},{label}")
    return replace(entry, label=f":{label}")
