import pytest

from tests.support import ROOT, SHORT_LIMIT, cardcli, match_file, record_lines, rows, slow, write
from tests.support.faults import against_innocent, assert_one_forfeit, bad_strategy


@pytest.mark.parametrize(
    ("sin", "kind"),
    [
        ("1 / 0", "crash"),
        ("sys.exit(0)", "crash"),
        ("raise KeyboardInterrupt", "crash"),
        ("return choose(view, rng)", "crash"),
        ("return None", "illegal"),
        ("return [1, 2]", "illegal"),
        ("return ''", "illegal"),
        ("return view.history[0][1]", "illegal"),
        ("os._exit(0)", "crash"),
        ("ctypes.string_at(0)", "crash"),
        ("threading.Timer(0.01, os._exit, [1]).start(); time.sleep(999)", "crash"),
        ("input()", "crash"),
    ],
)
def test_a_strategy_that_fails(sin, kind):
    done = against_innocent(bad_strategy(sin))
    assert_one_forfeit(done, kind)
    assert done.games[0]["fault_moves"] == [6, None]


@pytest.mark.parametrize(
    ("sin", "kind"), [("sys.exit(0)", "crash"), ("input()", "crash"), ("return 7", "illegal")]
)
def test_a_strategy_that_fails_in_process(sin, kind):
    assert_one_forfeit(against_innocent(bad_strategy(sin), "--in-process"), kind)


def test_a_strategy_that_kills_the_shared_process_ends_the_run():
    done = cardcli("match", match_file([bad_strategy("os._exit(4)")]), "--in-process", code=1)
    assert "exited with code 4. Run again without --in-process" in done.stderr


def test_a_built_in_that_is_late_forfeits():
    games = rows("match", match_file(["expert:effort=100", "random"], move_time="0.1ms", games=1))
    assert games[0]["fault"] == "timeout"


@pytest.mark.parametrize(
    ("sin", "words"),
    [
        ("while True: pass", []),
        slow("while True: pass", ["--isolate"]),
        slow("sum(itertools.repeat(1))", []),
        ("while True:\n    try: time.sleep(9)\n    except BaseException: pass", []),
        slow("while True: print('x' * 999)", []),
        (f"time.sleep({SHORT_LIMIT + 0.03})", []),
        (f"time.sleep({SHORT_LIMIT + 0.03})", ["--in-process"]),
    ],
)
def test_a_strategy_that_is_late(sin, words):
    assert_one_forfeit(
        against_innocent(bad_strategy(sin), *words, move_time=SHORT_LIMIT), "timeout"
    )


@pytest.mark.parametrize("delay", [0.002, 0.006, 0.02])
def test_a_timer_that_kills_its_bot_never_costs_the_opponent(delay):
    done = against_innocent(
        bad_strategy(f"threading.Timer({delay}, os._exit, [1]).start()"), games=12
    )
    assert len(done.games) == 12
    assert not any(game["faults"][game["players"].index("innocent")] for game in done.games)


@pytest.mark.parametrize(
    "rudeness",
    [
        "sys.stdout.close()",
        "os.close(1)",
        "os.chdir('/')",
        "import builtins; builtins.open = None",
        "import warnings; warnings.simplefilter('error')",
        "import signal; signal.signal(14, lambda *_: 1 / 0); signal.setitimer(0, 0.005)",
    ],
)
def test_a_bot_that_disturbs_its_process_never_costs_its_opponent(rudeness):
    write(
        "reader.py",
        """
        import time, warnings
        def choose(view, rng):
            time.sleep(0.01)
            warnings.warn("hm")
            with open("reader.py") as file:
                print(len(file.read()))
            return view.moves[0]
        """,
    )
    games = rows("match", match_file([bad_strategy(rudeness), "reader.py"], games=1))
    assert [row["fault"] for row in games if row["player"] == "reader"] == [None]


def test_nothing_done_to_a_view_reaches_the_game():
    write(
        "vandal.py",
        """
        def choose(view, rng):
            move = view.moves[0]
            game = view.sample(rng)
            game.apply(move)
            for name in ("hand", "table", "piles", "history", "moves", "rules"):
                for harm in (lambda: getattr(view, name).clear(), lambda: setattr(view, name, ())):
                    try: harm()
                    except AttributeError: pass
            return str(move).lower()
        """,
    )
    write("plain.py", "def choose(view, rng):\n    return view.moves[0]\n")
    games = [
        rows("match", match_file([{"name": "a", "strategy": f}, "greedy"]))
        for f in ("vandal.py", "plain.py")
    ]
    assert games[0] == games[1]


@pytest.mark.parametrize("match", ["four-seats", "bank"])
def test_in_process_changes_no_result(match):
    path = ROOT / "matches" / f"{match}.yaml"
    for name, words in ("apart.jsonl", []), ("shared.jsonl", ["--in-process"]):
        cardcli("match", path, "--games", 8, "--record", name, *words)
    header, *games = record_lines("apart.jsonl")
    assert record_lines("shared.jsonl") == [header | {"in_process": True}, *games]
    cardcli("match", path, "--games", 9, "--record", "shared.jsonl", "--resume")


def test_its_process_holds_no_hidden_card_and_no_seed():
    write(
        "spy.py",
        """
        import gc, os, sys
        def choose(view, rng):
            gc.unfreeze()
            things = gc.get_objects()
            assert not [each for each in things if type(each).__name__ in ("State", "Match")]
            texts = [part for each in things for part in gc.get_referents(each) if type(part) is str]
            assert not [text for text in [*texts, *os.environ.values(), *sys.argv] if text[::-1] == "terces-pot"]
            return "nothing found"
        """,
    )
    match_file(["spy.py", "greedy"], seed="top-secret", games=2)
    assert "it played `nothing found`" in cardcli("match", "match.yaml", fresh=True).stderr
    assert "AssertionError" in cardcli("match", "match.yaml", "--in-process").stderr
