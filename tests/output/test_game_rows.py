"""In a file or a pipe, the rows of `table` and `markdown` line up, though they come one by one."""

import re
from pathlib import Path

import pytest
from wcwidth import wcswidth

from tests.support import SAMPLES, cardcli, in_terminal, match_file, record_lines, write
from tests.support.matches import match_output
from tests.support.records import record, save

FORMS = pytest.mark.parametrize("form", ["table", "markdown"])


def assert_lined_up(text):
    """In `markdown` the bars stand in line. In `table` a column's cells start or end together."""
    lines = text.partition("\n\n")[0].splitlines()
    assert len(lines) > 2
    if text.startswith("|"):
        found = [list(re.finditer(r"(?<!\\)\|", line)) for line in lines]
    else:
        found = [list(re.finditer(r"\S+", line)) for line in lines]
    for column in zip(*found, strict=True):
        starts = {wcswidth(cell.string[: cell.start()]) for cell in column}
        ends = {wcswidth(cell.string[: cell.end()]) for cell in column}
        assert len(starts) == 1 or len(ends) == 1, f"{column[0]}\n{text}"


def named(name, strategy="random"):
    return {"name": name, "strategy": strategy}


@FORMS
@pytest.mark.parametrize("show", ["scores", "games"])
def test_the_widest_name_may_come_last(form, show):
    # The first is the longest, the second the widest, and the third the widest when escaped.
    names = "a", "b", "nine nine", "山田太郎さん", "*|*|*|*"
    match_file(list(map(named, names)), games=2)
    assert_lined_up(match_output("--format", form, "--show", show))


@FORMS
def test_faults_that_come_late(form):
    write("bad.py", "def choose(view, rng):\n    return 7\n")
    players = [
        "random",
        "greedy",
        named("the first fool", "bad.py"),
        named("the other one", "bad.py"),
    ]
    match_file(players, games=2)
    assert "one:illegal" in match_output("--record", "r.jsonl")
    for show in "scores", "games", "faults":
        assert_lined_up(cardcli("report", "r.jsonl", "--format", form, "--show", show).stdout)


@FORMS
@pytest.mark.parametrize("show", ["scores", "games"])
def test_large_losses_and_several_winners(form, show):
    players = ["flat", named("the second"), named("the third one")]
    rules = {"rounds": 3, "min_stake": 10**7}
    match_file(players, game="schtoss", seats=4, games=30, rules=rules)
    text = match_output("--format", form, "--show", show)
    assert re.search(r" -\d{8}", text)
    assert_lined_up(text)


def test_play_lines_up_a_team_that_wins_later():
    seats = ["--seat", "easy", "--seat", "random"] * 2
    words = "play", "koltsina", "--teams", *seats, "--games", 30, "--seed", 1, "--quiet"
    text = cardcli(*words).stdout
    assert text.index("easy,easy-2") < text.index(",random")
    assert_lined_up(text)


def test_the_first_row_leaves_room_for_the_last_number():
    match_file(["greedy", "random"], games=1_000_000)
    header, first = match_output("--only", 1).splitlines()
    _, last = match_output("--only", 1_000_000).splitlines()
    assert_lined_up("\n".join([header, first, last]))


def test_a_report_leaves_room_for_its_last_number():
    header, game, *_ = record_lines(record(["greedy", "random"], 2))
    game |= {"packs": [], "moves": []}
    save("r.jsonl", [header, *(game | {"game": n, "deal": n} for n in range(1, 10_001))])
    lines = cardcli("report", "r.jsonl").stdout.splitlines()
    assert lines[-1].startswith("10000  10000  ")
    assert_lined_up("\n".join([*lines[:2], lines[-1]]))


def test_a_record_in_a_pipe_loses_no_game_to_the_count():
    path = record(["greedy", "random"])
    piped = cardcli("report", "/dev/stdin", stdin=Path(path).read_text(), fresh=True).stdout
    assert piped.split() == cardcli("report", path).stdout.split()


def test_a_lobbys_record_names_its_guests_only_in_their_games():
    header, first, second = record_lines(record(["greedy", "random"], 2))
    second["players"][0] = "Bartholomew"
    save("r.jsonl", [header | {"table": 1}, first, second])
    assert_lined_up(cardcli("report", "r.jsonl").stdout)


@FORMS
def test_a_review_of_several_games(form):
    path = SAMPLES / "released/29a770f/duel.jsonl"
    text = cardcli("review", path, "--effort", 1, "--jobs", 1, "--format", form).stdout
    header, *lines = text.splitlines()
    assert len(header) < 220
    # A long reason moves the rest of its own row.
    assert_lined_up("\n".join([header, *(line for line in lines if re.search("no.better", line))]))


def test_a_small_first_score_leaves_room_for_a_broken_bank():
    match_file(["flat"], game="schtoss", games=2, rules={"purse": 10**8, "bank": 10**12})
    match_output("--record", "r.jsonl")
    header, first, second = record_lines("r.jsonl")
    save("r.jsonl", [header, first, second | {"scores": [-(10**12), 10**12]}])
    assert_lined_up(cardcli("report", "r.jsonl").stdout)


def test_the_widths_do_not_depend_on_which_games_come_together():
    header, *games = record_lines(record(["greedy", "random"], 2))
    for game, cause in zip(games, ["short", "long " * 20], strict=True):
        game |= {"faults": ["crash", None], "fault_moves": [0, None], "causes": [cause, None]}
    tables = []
    for count in 1, 2:
        save("r.jsonl", [header, *games[:count]])
        tables.append(cardcli("report", "r.jsonl", "--show", "faults", "--format", "markdown"))
    assert tables[1].stdout.startswith(tables[0].stdout)


def test_a_match_of_teams_leaves_room_for_a_winner():
    match_file([named("Bartholomew"), "greedy"], seats=4, rules={"teams": True}, games=20)
    text = match_output()
    assert text.splitlines()[1].split()[-2] == "greedy"
    assert re.search("Bartholomew +-$", text, re.MULTILINE)
    assert_lined_up(text)


def test_a_long_game_against_a_bank_leaves_room_for_a_late_fault():
    write("bad.py", "def choose(view, rng):\n    return 7\n")
    match_file(["bad.py"], game="schtoss", games=1, rules={"rounds": 10_000})
    header = match_output("--show", "faults", "--format", "markdown").splitlines()[0]
    assert re.search(r"\|  +move \|", header)


def test_play_leaves_room_for_its_last_number():
    words = "--humans", 0, "--games", 100_000, "--quiet", "--format", "markdown"
    screen = in_terminal("play", "schtoss", *words)
    screen.expect(r"\| ( *game) \|")
    screen.close()
    assert len(screen.match[1]) == len("100000")


def test_a_review_leaves_room_for_a_player_who_comes_later():
    path = record([named("a"), named("b"), named("Bartholomew")], 1, duplicate=False)
    lines = cardcli("review", path, "--effort", 1, "--jobs", 1).stdout.splitlines()
    assert len({re.match(r" *(\S+ +){4}", line).end() for line in lines}) == 1
