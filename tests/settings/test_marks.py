import pytest

from cardcli.settings.marks import Mark
from tests.support import cardcli
from tests.support.course import KEEN, MARKS, course, hand_in


@pytest.mark.parametrize(
    ("low", "high", "margin", "earned"),
    [
        (-1, 3, -2, 0),
        (-1, 3, -1, 0),
        (-1, 3, 0, 10),
        (-1, 3, 3, 40),
        (-1, 3, 5, 40),
        (1, 1, 1, 40),
        (1, 1, 0.99, 0),
    ],
)
def test_a_rule(low, high, margin, earned):
    assert Mark("greedy", low, high, 40).earned(margin) == earned


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        ({"marks": [MARKS[0] | {"against": "randon"}]}, "did you mean `random`"),
        ({"marks": [MARKS[0] | {"from": 6}]}, "`from` is above `to`"),
        ({"marks": [MARKS[0] | {"to": "nan"}]}, "ordinary numbers"),
        ({"marks": [MARKS[0] | {"points": 0}]}, "must be above 0"),
        ({"marks": [{"against": "random"}]}, "lacks `from`"),
        ({"against": None}, "`marks` needs references"),
        ({"max_faults": "101%"}, "a share up to 100%"),
        ({"marks": None}, "--show grades needs `marks`"),
    ],
)
def test_bad_rules(keys, complaint):
    hand_in(ada=KEEN)
    assert complaint in cardcli("match", course(**keys), "--show", "grades", code=2).stderr
