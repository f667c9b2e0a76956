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
    name = "<stdin>" if path == "-" else path
    if path == "-":
        data = sys.stdin.buffer.read(LARGEST + 1) if sys.stdin else b""
    else:
        with open_bytes(path) as file:
            data = file.read(LARGEST + 1)
    if len(data) > LARGEST:
        raise BadInput(f"{name}:1: the file is over the limit of 1 MB; make it shorter")
    # Text copied from a web page is indented with no-break spaces.
    text = re.sub(r"(?m)^[ \xa0-]+|:\xa0", lambda gap: gap[0].replace("\xa0", " "), decode(data))
    if odd := _CONTROL.search(text):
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
    return f"\\U{ord(bytes.fromhex(found[1] + found[2]).decode('utf-16-be')):08x}"


def _explained(error: Any, name: str, lines: list[str]) -> str:
    marks = [min(m.line, len(lines) - 1) for m in (error.problem_mark, error.context_mark) if m]
    if "nesting" in str(error.problem):  # the parser looks ahead, and has a limit of its own
        return f"{name}:{marks[0] + 1}: {_TOO_DEEP}"
    if re.search("escape|hexa?decimal", str(error.problem)):
        return f"{name}:{marks[0] + 1}: {_BACKSLASH}"
    if "\t" in lines[marks[0]]:
        return f"{name}:{marks[0] + 1}: YAML does not allow a tab here; indent with spaces"
    unclosed = any(word in str(error.context) for word in ("flow", "quoted", "simple key"))
    return (
        f"{name}:{marks[-1 if unclosed else 0] + 1}: this is not valid YAML ({error.problem}); "
        "check its indentation, colons and brackets, and quote text that holds : # * or @"
    )


class _Anchor(NamedTuple):
    node: Node
    values: int
    size: int
    height: int


class _Builder:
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
            if isinstance(event, yaml.NodeEvent) and not (node := self._node(event, 0)).is_null:
                yield node

    def _node(self, event: Any, depth: int) -> Node:
        where = f"{self.name}:{event.start_mark.line + 1}"
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise BadInput(
                    f"{where}: no &{event.anchor} comes before this; if it is text, quote it"
                )
            anchor = self.anchors[event.anchor]
            self._grow(anchor.values, anchor.size, depth + anchor.height, where)
            return replace(anchor.node, where=where)
        if event.tag and not _TAGS.fullmatch(event.tag):
            raise BadInput(f"{where}: the tag {brief(event.tag)} means nothing here; take it out")
        tag = (event.tag or "").rpartition(":")[2].removeprefix("!")
        values = self.values
        size = self.size
        deepest = self.deepest
        self.deepest = depth
        if isinstance(event, yaml.ScalarEvent):
            self._grow(1, len(event.value), depth, where)
            if (
                event.start_mark
                and event.end_mark
                and _WINDOWS_PATH.fullmatch(
                    self.text[event.start_mark.index : event.end_mark.index][:999]
                )
            ):
                raise BadInput(f"{where}: {_BACKSLASH}")
            plain = tag not in ("", "str") if event.tag else not event.style
            node = Node(event.value, where, plain, self.folder, tag)
        else:
            self._grow(1, 0, depth + 1, where)
            inside = []
            while not isinstance(inner := next(self.events), yaml.CollectionEndEvent):
                inside.append(self._node(inner, depth + 1))
            is_list = isinstance(event, yaml.SequenceStartEvent)
            node = Node(inside if is_list else _paired(inside), where, True, self.folder, tag)
        if event.anchor:
            self.anchors[event.anchor] = _Anchor(
                node, self.values - values, self.size - size, self.deepest - depth
            )
        self.deepest = max(self.deepest, deepest)
        return node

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
    own: dict[str, Node] = {}
    merged: dict[str, Node] = {}
    for key, node in zip(nodes[::2], nodes[1::2], strict=True):
        if not isinstance(key.value, str):
            raise BadInput(f"{key.where}: a key must be a word; look for a doubled bracket")
        if key.value == "<<" and key.plain:
            for source in node.value if isinstance(node.value, list) else [node]:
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
