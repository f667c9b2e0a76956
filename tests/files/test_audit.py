"""What `--resume` and `--verify` must refuse."""

import json
from pathlib import Path

import pytest

from cardcli.api import run_match
from cardcli.cards import PACK
from tests.support import SAMPLES, cardcli, match_file, record_lines, write

MATCH = {"game": "koltsina", "players": ["greedy", "random"], "seed": 1, "games": 2}


def resume(**keys):
    return list(run_match(MATCH | keys, record="r.jsonl", resume=True, jobs=1))


def save(lines):
    return write("r.jsonl", "".join(json.dumps(line) + "\n" for line in lines))


def test_resume_refuses_another_deck_but_not_the_same_one_renamed():
    first, other = (" ".join(map(str, pack)) for pack in (PACK, PACK[::-1]))
    write("a.deck", f"{first}\n{first}\n")
    write("b.deck", f"{first}\n{other}\n")  # they part only after the recorded games
    resume(deck="a.deck")
    before = Path("r.jsonl").read_bytes()
    words = "match", match_file(MATCH["players"]), "--record", "r.jsonl", "--resume"
    assert "deck" in cardcli(*words, "--deck", "b.deck", code=2).stderr
    assert Path("r.jsonl").read_bytes() == before
    Path("a.deck").rename("c.deck")
    assert len(resume(deck="c.deck", games=4)) == 8


@pytest.mark.parametrize("change", [{"schedule": "shuffle"}, {"duplicate": False}, {"seats": 4}])
def test_resume_refuses_another_schedule(change):
    resume()
    with pytest.raises(ValueError, match=next(iter(change))):
        resume(**change)


def test_resume_refuses_other_params():
    write("bot.py", "def choose(view, rng, place):\n    return view.moves[place]\n")
    resume(players=[{"strategy": "bot.py", "params": {"place": 0}}])
    with pytest.raises(ValueError, match="params"):
        resume(players=[{"strategy": "bot.py", "params": {"place": -1}}])


def test_resume_refuses_a_record_with_a_game_missing():
    resume()
    header, _, second = Path("r.jsonl").read_text().splitlines(keepends=True)
    write("r.jsonl", header + second)
    with pytest.raises(ValueError, match=r"r\.jsonl:2"):
        resume()


TAMPERINGS = {
    "a move after the end": lambda game: game["moves"].append(game["moves"][0]),
    "a pack that was never dealt": lambda game: game["packs"].append(game["packs"][0]),
    "a move by the wrong seat": lambda game: game["moves"][0].__setitem__(0, 1),
    "a fault at no move": lambda game: game["faults"].__setitem__(1, "crash"),
    "scores changing hands": lambda game: game["scores"].reverse(),
}


@pytest.mark.parametrize("name", TAMPERINGS)
def test_verify_refuses(name):
    lines = record_lines(SAMPLES / "released" / "koltsina.jsonl")
    TAMPERINGS[name](lines[1])
    assert "r.jsonl:2" in cardcli("replay", save(lines), "--verify", code=3).stderr
