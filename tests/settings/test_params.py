import math
from http import HTTPStatus
from pathlib import Path

import numpy
import pytest

from tests.support import cardcli, write
from tests.support.matches import against_greedy

SHOWS = """
def choose(view, rng, **params):
    open("params", "w").write(repr(params))
    return view.moves[0]
"""


@pytest.mark.parametrize("in_process", [False, True])
def test_params_from_python_reach_a_file_and_a_function_as_given(in_process):
    params = {"worth": {2: 5, 10: 3}, "most": math.inf, "pair": (1, "1"), "word": "true"}
    got = []

    def function(view, rng, **params):
        got.append(params)
        return view.moves[0]

    against_greedy(
        [{"strategy": write("shows.py", SHOWS), "params": params}], in_process=in_process
    )
    against_greedy([{"strategy": function, "params": params}])
    assert Path("params").read_text() == repr(got[0]) == repr(params)


def test_a_path_arrives_as_text_and_a_numpy_number_as_a_plain_one():
    params = {"model": Path("w.npy"), "rate": numpy.float32(0.5), "by": {HTTPStatus.OK: 1}}
    against_greedy([{"strategy": write("shows.py", SHOWS), "params": params}])
    assert Path("params").read_text() == repr({"model": "w.npy", "rate": 0.5, "by": {200: 1}})


@pytest.mark.parametrize(
    ("typed", "value", "warning"),
    [
        ("! 12", "12", ""),
        ("!!str 12", "12", ""),
        ("!!float 1", 1.0, ""),
        ('!!int "7"', 7, ""),
        ("!!int seven", "seven", "the tag !!int does not fit"),
        ("{'2': 5}", {"2": 5}, ""),
        ("{2: 5}", {"2": 5}, '2 is "2" there'),
    ],
)
def test_params_in_a_match_file(typed, value, warning):
    write("shows.py", SHOWS)
    players = f"[greedy, {{strategy: shows.py, params: {{a: {typed}}}}}]"
    write("m.yaml", f"game: koltsina\ngames: 2\nseed: 1\nplayers: {players}\n")
    said = cardcli("match", "m.yaml", "--quiet").stderr
    assert Path("params").read_text() == repr({"a": value})
    assert warning in said if warning else "m.yaml" not in said
