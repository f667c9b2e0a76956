import json
import os

import pytest

from tests.support import ROOT, SAMPLES, cardcli, match_file, record_lines, write
from tests.support.bots import FAILS
from tests.support.records import changed_record, recorded_text, save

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
    assert "r.jsonl:2" in cardcli("replay", save("r.jsonl", lines), "--verify", code=3).stderr


@pytest.mark.parametrize("change", [{"moves": None}, {"moves": [5]}, {"moves": [[]]}, {"game": 0}])
def test_verify_names_a_misshapen_game(change):
    lines = recorded_text()
    lines[2] = json.dumps(json.loads(lines[2]) | change) + "\n"
    assert (
        "changed.jsonl:3: " in cardcli("replay", changed_record(lines), "--verify", code=3).stderr
    )


def test_verify_says_when_a_record_is_cut_short():
    lines = recorded_text()
    assert cardcli("replay", changed_record(lines[:7]), "--verify").stderr == ""
    cut = cardcli("replay", changed_record(lines[:11]), "--verify")
    assert "the middle of deal 2, after 4 of its 6 games" in cut.stderr
    assert (
        "holds no game" in cardcli("replay", changed_record(lines[:1]), "--verify", code=3).stderr
    )


@pytest.mark.parametrize("fails_again", [True, False])
def test_verify_finds_a_bot_that_plays_on_past_max_faults(fails_again):
    write("bad.py", FAILS if fails_again else "choose = lambda view, rng: view.moves[0]")
    unlimited = recorded_text(["bad.py", "greedy"])
    os.remove("r.jsonl")
    write("bad.py", FAILS)
    honest = recorded_text(["bad.py", "greedy"], max_faults=2)
    cardcli("replay", "r.jsonl", "--verify")
    done = cardcli("replay", changed_record(honest[:3] + unlimited[3:]), "--verify", code=3)
    assert "game 3 does not hold: bad plays on after 2 faults" in done.stderr


def test_verify_knows_that_a_reference_is_never_retired():
    write("bad.py", FAILS)
    recorded_text(["greedy"], against=["bad.py"], max_faults=1)
    assert "4 games verified" in cardcli("replay", "r.jsonl", "--verify").stdout


@pytest.mark.parametrize(
    ("tamper", "complaint"),
    [
        (lambda game: game["scores"].__setitem__(0, 9), "game 3 does not hold: its moves score"),
        (
            lambda game: game["moves"][5].__setitem__(1, game["moves"][0][1]),
            "game 3 does not hold: move 6",
        ),
        (lambda game: game["moves"].pop(), "game 3 does not hold: its moves stop"),
        (lambda game: game["packs"][0].__setitem__(51, game["packs"][0][0]), "twice"),
        (lambda game: game.update(game=4), "game 3 should be here"),
        (lambda game: game.update(players=None), "not a game of this record"),
    ],
)
def test_verify_names_the_first_game_that_does_not_hold(tamper, complaint):
    lines = record_lines(SAMPLES / "koltsina-v1.jsonl")
    tamper(lines[3])
    write("r.jsonl", "".join(json.dumps(line) + "\n" for line in lines))
    assert complaint in cardcli("replay", "r.jsonl", "--verify", code=3).stderr


def test_verify_misses_no_first_game():
    header, _, *rest = (SAMPLES / "koltsina-v1.jsonl").read_text("utf-8").splitlines(keepends=True)
    write("r.jsonl", "".join([header, *rest]))
    assert "game 1 should be here" in cardcli("replay", "r.jsonl", "--verify", code=3).stderr


@pytest.mark.parametrize(
    ("tamper", "complaint"),
    [
        (lambda lines: lines.__setitem__(1, lines[3] | {"game": 1, "deal": 1}), "seed deals"),
        (lambda lines: lines[1]["players"].reverse(), "with the seats greedy, random"),
        (lambda lines: lines[2].update(deal=77), "it is deal 1"),
        (lambda lines: lines[1].update(faults=["retired", None]), "retired too soon"),
        (lambda lines: lines.pop(2), "game 2 should be here"),
        (lambda lines: lines[0].update(entrants=0), "no schedule"),
    ],
)
def test_verify_checks_the_seed_and_the_schedule(tamper, complaint):
    cardcli("match", match_file(["greedy", "random"]), "--record", "r.jsonl")
    tamper(lines := record_lines("r.jsonl"))
    write("r.jsonl", "".join(json.dumps(line) + "\n" for line in lines))
    assert complaint in cardcli("replay", "r.jsonl", "--verify", code=3).stderr


@pytest.mark.parametrize(
    "words",
    [
        ["match", ROOT / "matches/germann.yaml"],
        ["match", ROOT / "matches/teams.yaml", "--games", 4],
        ["match", "match.yaml"],
        [
            "play",
            "koltsina",
            "--humans",
            0,
            "--robot",
            "random",
            "--rule",
            "teams=true",
            "--games",
            3,
        ],
        ["compare", "koltsina", "greedy", "random", "--players", 4, "--max-games", 8],
    ],
)
def test_every_honest_record_verifies(words):
    match_file(["random"] * 5, seats=3, schedule="shuffle")
    cardcli(*words, "--record", "r.jsonl")
    assert "verified" in cardcli("replay", "r.jsonl", "--verify").stdout
