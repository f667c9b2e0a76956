import sys
from pathlib import Path

import pytest

from tests.support import (
    PATIENCE,
    SHORT_LIMIT,
    cardcli,
    made_once,
    match_file,
    program,
    record_lines,
    slow,
    write,
)
from tests.support.faults import against_innocent, assert_one_forfeit
from tests.support.matches import faults_in_match


@pytest.mark.parametrize(
    ("sin", "kind"),
    [
        ("sys.exit(3)", "crash"),
        ("os.close(1); time.sleep(999)", "crash"),
        ("os.close(0); answer(); time.sleep(999)", "crash"),
        ("subprocess.Popen(['sleep', '999']); os._exit(1)", "crash"),
        (f"time.sleep({SHORT_LIMIT + 0.2})", "timeout"),
        ("answer(); time.sleep(999)", "timeout"),
        ("answer()", "illegal"),
        ("print(1, view['moves'][0])", "illegal"),
        ("os.write(1, b'\\xff\\xfe\\n')", "illegal"),
        ("while True: os.write(1, b'x' * 9999)", "illegal"),
        slow("while True: print('# chatter')", "timeout"),
        slow("while True: os.write(2, b'x' * 9999)", "timeout"),
    ],
)
def test_a_program_that_fails(sin, kind):
    bad = program("bad", f"if seat == 0 and len(view['history']) == 6:\n    {sin}\nanswer()")
    limit = SHORT_LIMIT if kind == "timeout" else PATIENCE
    done = against_innocent(bad, move_time=limit)
    assert_one_forfeit(done, kind)
    assert len(done.stderr) < 20_000


def test_a_second_answer_to_the_last_move_does_not_cost_the_next_game():
    twice = program(
        "twice", "answer()\nif len(view['history']) > 45:\n    time.sleep(0.05); answer()"
    )
    assert not any(any(game["faults"]) for game in against_innocent(twice, games=4).games)


def test_only_a_fresh_program_forfeits_before_its_first_answer():
    counting = program(
        "counting", "print(len(view['history']) // 2 + 1, view['moves'][0], flush=True)"
    )
    assert [game["faults"] for game in against_innocent(counting).games] == [[None, None]] * 2


@pytest.mark.parametrize(
    ("on_end", "most_starts"),
    [
        ("time.sleep(0.02); print('good game', flush=True)", 2),
        ("break", 6),
        ("time.sleep(0.02); break", 6),
        slow("time.sleep(999)", 6),
    ],
)
def test_what_a_program_does_after_end_costs_it_nothing(on_end, most_starts):
    note = "if message['id'] == 1: open('starts', 'a').write('x')\nanswer()"
    done = against_innocent(program("bot", note, on_end), games=6, move_time=SHORT_LIMIT)
    assert [game["faults"] for game in done.games] == [[None, None]] * 6
    assert len(Path("starts").read_text()) <= most_starts


def test_a_bad_first_answer_forfeits_whatever_games_came_before():
    bad = program("bad", "if not view['history']: print('oops')\nanswer()")
    assert [game["faults"] for game in against_innocent(bad, games=4).games] == [
        ["illegal", None],
        [None, None],
    ] * 2


@made_once
def heard():
    """Play two games with a program that notes all it is given. Return the messages it got."""
    spy = program("spy", "answer()")
    note_start = "import os, sys; open('given', 'a').write(repr([os.environ, sys.argv]))\n"
    note_line = "    open('heard', 'a').write(line)\n    message ="
    write("spy.py", note_start + Path("spy.py").read_text().replace("    message =", note_line))
    match_file([spy | {"params": {"depth": 2}}, "greedy"], seed="top-secret", games=2)
    cardcli("match", "match.yaml", "--record", "r.jsonl", "--jobs", 1, fresh=True)
    return record_lines("heard")


def test_the_messages_that_open_and_close_each_game(heard):
    hello, start, *rest = heard
    assert hello == {"type": "hello", "protocol": 1, "game": "koltsina", "params": {"depth": 2}}
    assert (start["seat"], start["seats"], start["move_time"], start["rules"]["teams"]) == (
        0,
        2,
        5.0,
        False,
    )
    assert [each["type"] for each in rest if each["type"] != "move"] == ["end", "start", "end"]


def test_a_move_comes_with_the_seats_view_and_no_more(heard):
    pack = record_lines("r.jsonl")[1]["packs"][0]
    view = heard[2]["view"]
    assert (set(view["hand"]), view["table"], view["stock"]) == (set(pack[:4]), pack[8:12], 40)
    assert set(view) == {
        *("seat", "moves", "history", "rules", "hand", "table", "piles"),
        *("hand_sizes", "stock", "unseen", "last_capturer"),
    }


def test_the_seed_is_kept_from_a_program(heard):
    assert "top-secret" not in Path("heard").read_text() + Path("given").read_text()


def test_debug_shows_the_lines_that_go_each_way():
    file = match_file([program("spy", "answer()"), "greedy"])
    shown = cardcli("match", file, "--only", 1, "--debug").stderr
    assert '[spy] > {"type":"hello"' in shown
    assert "[spy] < ready" in shown


def test_blank_lines_comments_and_cr_are_ignored():
    loose = program(
        "loose",
        "print('\\r\\n# thinking\\r\\n ', message['id'], view['moves'][0], '\\r', flush=True)",
    )
    assert faults_in_match(match_file([loose, "greedy"])) == []


def test_a_program_that_cannot_start():
    write("rude.py", "print('hi')\n")
    assert (
        "answer `ready`"
        in cardcli("match", match_file([f"cmd:{sys.executable} rude.py"]), code=2).stderr
    )


@pytest.mark.parametrize(
    ("first_line", "complaint"),
    [
        ("#!/bin/sh\r", "CRLF"),
        ("#!/usr/bin/env sh\r", "CRLF"),
        ("#!/no/such/sh", "interpreter /no/such/sh"),
        ("#!/usr/bin/env no-such-sh", "interpreter no-such-sh"),
    ],
)
def test_a_script_that_cannot_start_is_told_why(first_line, complaint):
    write("engine", f"{first_line}\necho ready\n").chmod(0o755)
    assert complaint in cardcli("match", match_file(["cmd:./engine"]), code=2).stderr


@pytest.mark.parametrize(("how", "advice"), [("end='', flush=True", "no newline"), ("", "flush")])
def test_an_answer_that_never_arrives_is_told_why(how, advice):
    program("bot", f"print(message['id'], view['moves'][0], {how})")
    words = [f"cmd:{sys.executable} bot.py", "--move-time", SHORT_LIMIT]
    assert advice in " ".join(cardcli("check", "koltsina", *words, code=3).stdout.split())
