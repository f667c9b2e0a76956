import pytest

from cardcli.settings.max_faults import Retirements
from tests.support import match_file, rows, write
from tests.support.bots import MUTE
from tests.support.matches import faults_of


def test_a_reference_is_never_retired():
    write("mute.py", MUTE)
    games = rows("match", match_file(["random"], against=["mute.py"], max_faults=1))
    assert faults_of("mute", games) == ["illegal"] * 4


@pytest.mark.parametrize(
    ("limit", "faulty", "retired_at"),
    [
        ("25%", range(99), 6),
        ("25%", range(0, 99, 4), 21),
        ("25%", range(3, 99, 4), None),
        ("0%", [30], 31),
        (2, [0, 50], 51),
    ],
)
def test_when_an_entry_retires(limit, faulty, retired_at):
    count = Retirements(limit, {"a"})
    games = [
        count.add(["a", "b"], ["crash"] * 2 if game in faulty else [None] * 2) for game in range(99)
    ]
    assert [(number, names) for number, names in enumerate(games, 1) if names] == (
        [(retired_at, ["a"])] if retired_at else []
    )
