from pathlib import Path

from tests.support import cardcli, match_file, rows, write


def test_every_broken_entry_is_reported_and_can_be_skipped():
    write("syntax.py", "x = 1\ndef choose(:\n")
    write("empty.py", "x = 1\n")
    write("raises.py", "\n".join(["x = 1", "y = 2", "import nowhere"]))
    write("dies.py", "import os\nos._exit(7)\n")
    write("fine.py", "def choose(view, rng, samples=1):\n    return view.moves[0]\n")
    players = [
        "syntax.py",
        "empty.py",
        "raises.py",
        "dies.py",
        "gone.py",
        "fine.py:sample=2",
        "fine.py",
        "greedy",
    ]
    write("m.yaml", "game: koltsina\ngames: 2\nplayers:\n" + "".join(f"- {p}\n" for p in players))
    done = cardcli("match", "m.yaml", "--record", "r.jsonl", code=2)
    for complaint in [
        "m.yaml:4: syntax.py:2: syntax error",
        "empty.py:1: there is no `choose`",
        "raises.py:3: ModuleNotFoundError",
        "m.yaml:7: dies cannot start: it exited with code 7",
        "m.yaml:8: gone.py: there is no such file",
        "did you mean `samples`?",
    ]:
        assert complaint in done.stderr
    assert (done.stdout, Path("r.jsonl").exists()) == ("", False)
    assert {row["player"] for row in rows("match", "m.yaml", "--skip-broken")} == {"fine", "greedy"}


def test_a_built_ins_bad_param_is_refused_before_play():
    assert (
        "effort is a whole number"
        in cardcli("match", match_file(["expert:effort=0"]), code=2).stderr
    )


def test_the_only_reference_cannot_be_skipped():
    write("empty.py", "x = 1\n")
    file = match_file(["greedy", "random"], against=["empty.py"])
    assert "there is no `choose`" in cardcli("match", file, "--skip-broken", code=2).stderr
    assert "--skip-broken" not in cardcli("match", file, code=2).stderr
