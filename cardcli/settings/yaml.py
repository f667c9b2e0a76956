"""YAML into Nodes, within the limits.

`yaml.safe_load` would turn `no` into False and `010` into 8, forget line numbers, and keep the
last of two equal keys, so the tree is built from the parser's events instead.
"""

import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from cardcli.errors import BadInput
from cardcli.settings.node import DEEPEST, MOST_VALUES, Node, scalar
from cardcli.system.text import decode, open_bytes
from cardcli.wording import brief

LARGEST = 1 << 20
_LARGEST_EXPANDED = 4 << 20
_BACKSLASH = "between double quotes `\\` starts an escape; write a path with / or in single quotes"
_WINDOWS_PATH = re.compile(r'"[^\\]*(\\[^\\"u/][^\\]*)+\.(py|deck|exe)"')
_SURROGATES = re.compile(r"\\\\|\\u(d[89ab][0-9a-f]{2})\\u(d[c-f][0-9a-f]{2})", re.IGNORECASE)
_TOO_DEEP = f"nested more than {DEEPEST} deep, the limit; flatten it"
_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]")
_TAGS = re.compile(r"!|tag:yaml.org,2002:(str|int|float|bool|null|seq|map)")


def read_yaml(path: str, example: str) -> Node:
    """`path` may be `-`, for stdin. `example` is what to suggest for an empty file."""
    if path == "-":
        name = "<stdin>"
        data = sys.stdin.buffer.read(LARGEST + 1) if sys.stdin else b""
    else:
        name = path
        with open_bytes(path) as file:
            data = file.read(LARGEST + 1)
    if len(data) > LARGEST:
        raise BadInput(f"{name}:1: the file is over the limit of 1 MB; make it shorter")
    # Text copied from a web page is indented with no-break spaces.
    text = re.sub(r"(?m)^[ \xa0-]+|:\xa0", lambda gap: gap[0].replace("\xa0", " "), decode(data))
    odd = _CONTROL.search(text)
    if odd:
        line = text.count("\n", 0, odd.start()) + 1
        raise BadInput(f"{name}:{line}: {odd[0]!r} is not text; save the file as plain UTF-8")
    try:
        documents = _documents(name, text)
    except yaml.MarkedYAMLError as error:
        raise BadInput(_explained(error, name, text.split("\n"))) from None
    if not documents:
        raise BadInput(f"{name}:1: the file is empty; start with {example}")
    if len(documents) > 1:
        raise BadInput(f"{documents[1].where}: a second document starts here; keep one to a file")
    return documents[0]


def _documents(name: str, text: str) -> list[Node]:
    try:
        return list(_Builder(name, text).documents())
    except yaml.scanner.ScannerError:
        # JSON writes an emoji as two escapes, which YAML's parser refuses.
        return list(_Builder(name, _SURROGATES.sub(_one_escape, text)).documents())


def _one_escape(found: re.Match[str]) -> str:
    if not found[1]:
        return found[0]
    letter = bytes.fromhex(found[1] + found[2]).decode("utf-16-be")
    return f"\\U{ord(letter):08x}"


def _explained(error: Any, name: str, lines: list[str]) -> str:
    """Put the parser's error in words that say what to fix."""
    marks = [mark for mark in (error.problem_mark, error.context_mark) if mark]
    numbers = [min(mark.line + 1, len(lines)) for mark in marks]
    number = numbers[0]
    if "nesting" in str(error.problem):  # The parser looks ahead, and has a limit of its own.
        return f"{name}:{number}: {_TOO_DEEP}"
    if re.search("escape|hexa?decimal", str(error.problem)):
        return f"{name}:{number}: {_BACKSLASH}"
    if "\t" in lines[number - 1]:
        return f"{name}:{number}: YAML does not allow a tab here; indent with spaces"
    if any(word in str(error.context) for word in ("flow", "quoted", "simple key")):
        number = numbers[-1]  # Something was left open, so point at its start.
    return (
        f"{name}:{number}: this is not valid YAML ({error.problem}); "
        "check its indentation, colons and brackets, and quote text that holds : # * or @"
    )


class _Anchor(NamedTuple):
    """An _Anchor holds a node, and what each alias of it counts towards the limits."""

    node: Node
    values: int
    size: int
    height: int


class _Builder:
    """A _Builder makes Nodes from the parser's events, and keeps them within the limits."""

    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.text = text
        self.folder = Path(name).parent
        self.events: Iterator[Any] = yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        self.anchors: dict[str, _Anchor] = {}
        self.values = self.size = 0
        self.deepest = 0  # reached inside the node being built

    def documents(self) -> Iterator[Node]:
        for event in self.events:
            if isinstance(event, yaml.NodeEvent):
                node = self._node(event, 0)
                if not node.is_null:
                    yield node

    def _node(self, event: Any, depth: int) -> Node:
        where = f"{self.name}:{event.start_mark.line + 1}"
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event, depth, where)
        if event.tag and not _TAGS.fullmatch(event.tag):
            raise BadInput(f"{where}: the tag {brief(event.tag)} means nothing here; take it out")
        tag = (event.tag or "").rpartition(":")[2].removeprefix("!")
        values = self.values
        size = self.size
        deepest = self.deepest
        self.deepest = depth
        if isinstance(event, yaml.ScalarEvent):
            node = self._scalar(event, depth, where, tag)
        else:
            node = self._collection(event, depth, where, tag)
        if event.anchor:
            self.anchors[event.anchor] = _Anchor(
                node, self.values - values, self.size - size, self.deepest - depth
            )
        self.deepest = max(self.deepest, deepest)
        return node

    def _alias(self, event: Any, depth: int, where: str) -> Node:
        if event.anchor not in self.anchors:
            raise BadInput(
                f"{where}: no &{event.anchor} comes before this; if it is text, quote it"
            )
        anchor = self.anchors[event.anchor]
        self._grow(anchor.values, anchor.size, depth + anchor.height, where)
        return replace(anchor.node, where=where)

    def _scalar(self, event: Any, depth: int, where: str, tag: str) -> Node:
        self._grow(1, len(event.value), depth, where)
        typed = self.text[event.start_mark.index : event.end_mark.index]
        if _WINDOWS_PATH.fullmatch(typed[:999]):
            raise BadInput(f"{where}: {_BACKSLASH}")
        plain = not event.style
        if event.tag:  # It counts for more than the quotes.
            plain = tag not in ("", "str")
        return Node(event.value, where, plain, self.folder, tag)

    def _collection(self, start: Any, depth: int, where: str, tag: str) -> Node:
        self._grow(1, 0, depth + 1, where)
        inside = []
        for event in self.events:
            if isinstance(event, yaml.CollectionEndEvent):
                break
            inside.append(self._node(event, depth + 1))
        if isinstance(start, yaml.SequenceStartEvent):
            return Node(inside, where, folder=self.folder, tag=tag)
        return Node(_paired(inside), where, folder=self.folder, tag=tag)

    def _grow(self, values: int, size: int, depth: int, where: str) -> None:
        self.size += size
        self.values += values
        self.deepest = max(self.deepest, depth)
        if depth > DEEPEST:
            raise BadInput(f"{where}: {_TOO_DEEP}")
        if self.size > _LARGEST_EXPANDED:
            raise BadInput(f"{where}: over the limit of 4 MB once aliases are expanded; use fewer")
        if self.values > MOST_VALUES:
            raise BadInput(
                f"{where}: over the limit of {MOST_VALUES:,} values once aliases are expanded; "
                "use fewer"
            )


def _paired(nodes: list[Node]) -> dict[str, Node]:
    """Make a mapping of keys and values that alternate. `<<` merges other mappings into it."""
    own: dict[str, Node] = {}
    merged: dict[str, Node] = {}
    for key, node in zip(nodes[::2], nodes[1::2], strict=True):
        if not isinstance(key.value, str):
            raise BadInput(f"{key.where}: a key must be a word; look for a doubled bracket")
        if key.value == "<<" and key.plain:
            for source in node.one_or_more():
                if not isinstance(source.value, dict):
                    raise BadInput(f"{key.where}: `<<` takes an alias of `key: value` pairs")
                merged = source.value | merged
        elif key.value in own:
            first = own[key.value].where.rpartition(":")[2]
            raise BadInput(
                f"{key.where}: `{brief(key.value)}` is given twice, also on line {first}; keep one"
            )
        else:
            own[key.value] = replace(node, where=key.where, has_text_key=_is_text(key))
    return merged | own


def _is_text(key: Node) -> bool:
    try:
        return not key.plain or isinstance(scalar(str(key.value)), str)
    except BadInput:  # a number that JSON cannot hold
        return False
