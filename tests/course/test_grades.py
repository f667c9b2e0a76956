"""Grades that do not depend on classmates, and the pages that explain them."""

import html
import json
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from cardcli.settings.marks import Mark
from cardcli.settings.max_faults import Retirements
from tests.support import ROOT, SAMPLES, cardcli, match_file, record_lines, rows, write

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")
KEEN = (
    "def choose(view, rng):\n    return max(view.moves, key=lambda m: len(m.take) + rng.random())\n"
)
# Only the same turns in the same order, with the same `rng`, bring this crash back.
SLIPS = """
turns = []
def choose(view, rng):
    turns.append(rng.random())
    if len(view.history) < 4:
        del turns[:-1]
    assert not (len(turns) == 9 and turns[0] + turns[-1] < 0.7), "my own words"
    return view.moves[-1]
"""
MARKS = [
    {"against": "random", "from": 0, "to": 5, "points": 60},
    {"against": "greedy", "from": -3, "to": 1, "points": 40},
]


def course(**keys):
    keys = {"against": ["random", "greedy"], "marks": MARKS, "games": 24, "sandbox": False} | keys
    return match_file(["class/*/"], **keys)


def hand_in(**codes):
    for name, code in codes.items():
        write(f"class/{name}/bot.py", code)


def text_of(page):
    return html.unescape(re.sub(r"(?s)<style>.*?</style>|<[^>]*>", " ", Path(page).read_text()))


def commands_on(page):
    found = re.findall(r'<pre class="text">cardcli (.*?)</pre>', Path(page).read_text())
    return [shlex.split(html.unescape(command)) for command in found]


@on_linux
def test_the_manuals_commands():
    page = (ROOT / "docs/leagues.md").read_text(encoding="utf-8")
    new, unpack, match, report, *appeal = (
        shlex.split(line.removesuffix("> upload.csv"), comments=True)
        for line in re.findall(r"(?m)^cardcli (.*)", page)
    )
    cardcli(*new)
    cardcli("match", "course/kit/practice.yaml", "--dry-run")
    shutil.copytree("course/kit/bot", "hand-ins/Ann Lee_41_assignsubmission_file/bot")
    write("hand-ins/Bo_42_assignsubmission_file/hw.zip", "damaged")
    shutil.make_archive("export", "zip", "hand-ins")
    write("worksheet.csv", "Identifier,Grade\nParticipant 41,\nParticipant 42,\n")
    assert "3 players" in cardcli("match", "course/grades.yaml", "--dry-run").stderr
    cardcli(*unpack)
    ann, bo = rows(*match, "--games", 2, "--show", "grades")
    assert (ann["id"], bo["grade"]) == ("41", None)
    assert bo["note"].startswith("it could not be unpacked: hw.zip is damaged")
    header = record_lines("marks.jsonl")[0]
    assert (header["version"], header["sandbox"], header["rng"]) == (3, True, "deal")
    upload = cardcli(*report).stdout
    assert upload == f"Identifier,Grade\nParticipant 41,{ann['grade']:.2f}\nParticipant 42,\n"
    assert "hw.zip is damaged" in text_of("feedback/Bo_42.html")
    assert "6 games verified" in [cardcli(*words).stdout for words in appeal][-1]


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


def test_grades_follow_from_the_margins_and_the_record_holds_all_that_they_need():
    hand_in(
        ada_1=KEEN,
        twin=KEEN + "# mine",
        ben_2=SLIPS,
        cy_3="(",
        di_4="choose = lambda view, rng: 1 / 0",
    )
    shutil.copytree("class/di_4", "class/ed_5")
    write("class/fay_6/bot.yaml", "strategy: expert")
    write("class/gus_7/bot.yaml", "strategy: ../ada_1/bot.py")
    grades = rows(
        "match",
        course(max_faults="50%"),
        "--skip-broken",
        "--show",
        "grades",
        "--record",
        "r.jsonl",
    )
    shutil.rmtree("class")
    assert rows("report", "r.jsonl", "--show", "grades") == grades
    cardcli("replay", "r.jsonl", "--verify")
    ada, ben, cy, di, _, fay, gus, twin = grades
    to_random, to_greedy = (
        r for r in rows("report", "r.jsonl", "--show", "head-to-head") if r["player"] == "ada_1"
    )
    for grade, margin in (
        ("grade", "margin"),
        ("grade_low", "margin_low"),
        ("grade_high", "margin_high"),
    ):
        by_hand = 12 * to_random[margin] + 10 * min(max(to_greedy[margin] + 3, 0), 4)
        assert ada[grade] == pytest.approx(by_hand, abs=0.01)
    assert twin == ada | {"player": "twin", "id": None, "plays_like": "ada_1"}
    assert (ada["plays_like"], ben["plays_like"], di["plays_like"]) == ("twin", None, None)
    assert 0 < ben["faults"] < 24
    assert list(di.values())[2:] == [0, 0, 0, 48, None, "retired after 11 faults"]
    assert (cy["grade"], cy["note"][:22]) == (None, "bot.py:1: syntax error")
    assert "the built-in `expert`" in fay["note"]
    assert "a file from elsewhere" in gus["note"]


def test_classmates_change_nothing_and_reuse_gives_a_fresh_runs_output():
    hand_in(ben=SLIPS, dan=KEEN)
    before = rows("match", file := course(games=12), "--show", "grades", "--record", "old.jsonl")
    hand_in(abe=KEEN.replace("len", "-len"), cy=SLIPS + "\n")
    fresh = rows("match", file, "--record", "fresh.jsonl")
    done = cardcli("match", file, "--reuse", "old.jsonl", "--record", "new.jsonl")
    assert f"Reused {48 - before[0]['faults']} games" in done.stderr
    assert Path("new.jsonl").read_bytes() == Path("fresh.jsonl").read_bytes()
    after = rows("report", "new.jsonl", "--show", "grades")
    assert [after[1] | {"plays_like": None}, after[3]] == before
    crashed = next(row["game"] for row in fresh if row["fault"] and row["player"] == "ben")
    assert rows("match", file, "--only", crashed) == [
        row for row in fresh if row["game"] == crashed
    ]
    assert (
        "`rng: deal`, so no game"
        in cardcli("match", course(games=2, rng="game"), "--reuse", "old.jsonl").stderr
    )


def test_a_resumed_run_gives_the_same_grades_and_a_cut_one_says_so():
    hand_in(ada=KEEN, ben=KEEN)
    words = "match", course(games=4), "--record", "r.jsonl", "--show", "grades"
    whole = rows(*words)
    write("r.jsonl", "".join(Path("r.jsonl").read_text().splitlines(keepends=True)[:9]))
    assert "only 4 of its 8 games" in cardcli("report", "r.jsonl").stderr
    book = "--gradebook", write("book.csv", "login,Grade\nada,\nben,\n"), "--column", "Grade"
    assert cardcli("report", "r.jsonl", *book, code=2).stdout == ""
    assert rows(*words, "--resume") == whole
    hand_in(cy="(")
    assert "the hand-ins differ" in cardcli(*words, "--resume", "--skip-broken", code=2).stderr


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


def test_a_stored_record_of_version_3():
    grades = rows("report", SAMPLES / "marks-v3.jsonl", "--show", "grades")
    assert grades == json.loads((SAMPLES / "marks-v3.json").read_text())
    cardcli("replay", SAMPLES / "marks-v3.jsonl", "--verify")


@pytest.mark.parametrize("keys", [{}, {"seats": 4, "rules": {"must_capture": True}, "rng": "game"}])
def test_a_pages_command_shows_the_fault_on_the_students_machine(keys):
    hand_in(
        ada=KEEN, slipper=SLIPS, wrong="choose = lambda view, rng: 'AS KS'", zed="import absent"
    )
    cardcli(
        "match", course(games=8, seed="my-secret", **keys), "--skip-broken", "--record", "r.jsonl"
    )
    ada, *_ = rows("report", "r.jsonl", "--feedback", "pages", "--show", "grades")
    assert f"Grade: {ada['grade']:g} of 100" in text_of("pages/ada.html")
    for name, code, shows in (
        ("slipper", 1, "my own words"),
        ("wrong", 1, "would forfeit"),
        ("zed", 3, "absent"),
    ):
        page = Path(f"pages/{name}.html")
        done = cardcli(*commands_on(page)[0], cwd=f"class/{name}", code=code)
        assert shows in done.stdout + done.stderr
        assert not {"ada", "slipper", "wrong", "zed", "my-secret"} - {name} & set(
            re.findall(r"[\w-]+", page.read_text())
        )
    assert "Your hand:" in text_of("pages/slipper.html")
    assert len(commands_on("pages/wrong.html")) == 1


@pytest.mark.parametrize("rng", ["deal", "game"])
def test_a_pages_command_gives_the_bot_the_same_rng(rng):
    hand_in(ada=KEEN, ben="def choose(view, rng): raise ValueError(f'drew {rng.random()}')")
    cardcli("match", course(games=1, rng=rng), "--record", "r.jsonl", "--logs", "logs")
    cardcli("report", "r.jsonl", "--feedback", "pages")
    said = cardcli(*commands_on("pages/ben.html")[0], cwd="class/ben", code=1).stderr
    assert re.search(r"drew \d\.\d+", Path("logs/ben.log").read_text())[0] in said


def test_without_references_a_page_still_names_no_classmate():
    hand_in(ada=KEEN, slipper=SLIPS, thief="raise ValueError('ada has it')")
    cardcli("match", match_file(["class/*/"], games=8), "--skip-broken", "--record", "r.jsonl")
    cardcli("report", "r.jsonl", "--feedback", "pages")
    assert "crash" in text_of("pages/slipper.html")
    assert "ada" not in text_of("pages/slipper.html") + text_of("pages/thief.html")


def test_a_log_or_a_page_never_passes_to_another_student():
    def run(record, **names):
        hand_in(**{name: f"def choose(view, rng): raise {error}" for name, error in names.items()})
        cardcli("match", course(games=1), "--logs", "out", "--record", record)
        cardcli("report", record, "--feedback", "out")
        return {
            path.name: set(re.findall(r"\w+Error", path.read_text()))
            for path in Path("out").iterdir()
        }

    first = run("1.jsonl", **{"a:b": "KeyError", "ann": "OSError"})
    later = run("2.jsonl", **{"a_b": "NameError", "a*b": "TypeError", "Ann": "EOFError"})
    assert first.items() <= later.items()
    assert (len(later), {len(errors) for errors in later.values()}) == (10, {1})


def test_the_public_page_has_the_matchs_name_and_can_be_anonymous():
    hand_in(**{"Ann <i>_1": KEEN, "Bernard_2": SLIPS, "Cyril_3": "("})
    Path("class/Bernard_2/bot.py").rename("class/Bernard_2/Bernard.py")
    cardcli("match", course(name="CS <101>", games=8), "--skip-broken", "--record", "r.jsonl")
    cardcli("report", "r.jsonl", "--html", "named.html", "--feedback", "pages")
    cardcli("report", "r.jsonl", "--html", "hidden.html", "--plot", "hidden.svg", "--anonymous")
    assert "<title>CS &lt;101&gt;</title>" in Path("named.html").read_text()
    assert all(
        name in text_of("named.html") for name in ("Ann <i>_1", "Bernard.py", "play: Cyril_3")
    )
    assert "Elo" not in text_of("named.html")
    hidden = text_of("hidden.html") + Path("hidden.svg").read_text()
    assert not re.search("Ann |Bernard|Cyril", hidden)
    aliases = {re.search(r"you are (\S+)\.", text_of(page))[1] for page in Path("pages").iterdir()}
    assert aliases == set(re.findall(r"bot-\w+-\w+", hidden))
    assert len(aliases) == 3


def test_a_thousand_entries_against_a_reference():
    grades = rows(
        "match",
        match_file(["random"] * 1000, against=["greedy"], games=1, duplicate=False),
        "--show",
        "standings",
    )
    assert (len(grades), grades[0]["elo"]) == (1000, None)
    assert "over 256 players" in cardcli("match", match_file(["random"] * 257), code=2).stderr


@pytest.mark.parametrize(("players", "shown"), [(8, True), (9, False)])
def test_running_totals_are_drawn_for_a_few_players(players, shown):
    cardcli(
        "match",
        match_file(["random"] * players, against=["greedy"], games=2),
        "--record",
        "r.jsonl",
    )
    cardcli("report", "r.jsonl", "--plot", "p.svg")
    assert ("Running total" in Path("p.svg").read_text()) == shown
