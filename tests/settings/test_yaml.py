import json

import pytest

from tests.support.matches import read_match

CLEAN = "game: koltsina\ngames: 100\nseed: 7\nplayers:\n  - {name: Ελένη, strategy: greedy}\n  - random\n"


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-le"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("game: koltsina", "Game: Koltsina"),
        CLEAN.replace("100", '"100"').replace("7", "'7'"),
        CLEAN.replace("  -", "\xa0\xa0-"),
        b"# caf\xe9\n" + CLEAN.encode(),
        f"---\n{CLEAN}name:\n...\n",
    ],
)
def test_however_it_was_saved(saved):
    match = read_match(saved)
    assert (match.header().line(), match.games) == (read_match(CLEAN).header().line(), 100)


def test_names_stay_as_typed_and_params_follow_yaml_1_2():
    match = read_match("""
game: koltsina
seed: 010
players:
  - &first {name: no, strategy: greedy, params: {a: no, b: 1e-3, c: 010, d: "7", e: [true, ~], f: 1:30}}
  - {<<: *first, name: 007}
  - {name: null, strategy: greedy}
""")
    assert [entry.name for entry in match.entries] == ["no", "007", "null"]
    assert match.entries[1].params == {
        "a": "no",
        "b": 0.001,
        "c": 10,
        "d": "7",
        "e": [True, None],
        "f": "1:30",
    }
    assert match.seed == "010"


def test_json_with_an_emoji_is_a_match_file():
    names = ["Ada 😀", r"\ud83d\ude00"]
    players = [{"name": name, "strategy": "greedy"} for name in names]
    match = read_match(json.dumps({"game": "koltsina", "players": players}))
    assert [entry.name for entry in match.entries] == names
