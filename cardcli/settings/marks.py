"""`marks`: the rules that turn a hand-in's margins into a grade."""

import math
from collections.abc import Collection
from typing import NamedTuple

from cardcli import parse
from cardcli.errors import BadInput, Problems
from cardcli.settings.node import Node
from cardcli.wording import brief, suggest

KEYS = ("against", "from", "to", "points")
_EXAMPLE = "{against: greedy, from: -1, to: 1, points: 40}"


class Mark(NamedTuple):
    """A Mark gives no points up to a margin of `low`, all from `high` on, and a line between."""

    against: str
    low: float
    high: float
    points: float

    def earned(self, margin: float) -> float:
        if margin >= self.high:
            return self.points
        if margin > self.low:
            return self.points * (margin - self.low) / (self.high - self.low)
        return 0.0

    def checked(self, references: Collection[str]) -> "Mark":
        if self.against not in references:
            fix = suggest(self.against, references)
            raise BadInput(f"`{brief(self.against)}` is not among `against`; {fix}")
        numbers = self.low, self.high, self.points
        if not all(math.isfinite(each) and abs(each) < 1e18 for each in numbers):
            raise BadInput(f"a rule takes ordinary numbers, as in {_EXAMPLE}")
        if self.low > self.high:
            raise BadInput("`from` is above `to`; a higher margin must earn more, so swap them")
        if self.points <= 0:
            raise BadInput("`points` must be above 0")
        return self


def read_marks(node: Node, references: Collection[str], problems: Problems) -> tuple[Mark, ...]:
    marks = []
    with problems.at(node.where):
        if not references:
            raise BadInput("`marks` needs references; add a line like `against: [random, greedy]`")
        if not node.items("`marks`"):
            raise BadInput(f"`marks` is empty; add a rule such as {_EXAMPLE}")
        for rule in node.items("`marks`"):
            with problems.at(rule.where):
                marks.append(_read_mark(rule).checked(references))
    return tuple(marks)


def _read_mark(rule: Node) -> Mark:
    given = rule.settings("a rule of `marks`", KEYS)
    missing = [key for key in KEYS if key not in given]
    if missing:
        raise BadInput(f"this rule lacks `{missing[0]}`; write it as {_EXAMPLE}")

    def number(key: str) -> float:
        return parse.number(given[key].text(f"`{key}`"), f"`{key}`")

    against = given["against"].text("`against`").strip()
    return Mark(against, number("from"), number("to"), number("points"))
