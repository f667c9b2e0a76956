import re

from tests.support import cardcli, record_lines, rows
from tests.support.terminal import ends, kept, play_on, sitting


def test_the_menu_leads_to_a_game_then_review_retry_and_a_score():
    screen = sitting()
    screen.expect("teams.*join.*like")
    screen.sendline("1")
    screen.expect("Which level")
    screen.sendline("medium")
    screen.expect("level medium")
    score = re.search("You against medium: ([01]–[01])", play_on(screen))[1]
    screen.sendline("review")
    screen.expect("decisions.*Another game")
    screen.sendline("retry")
    screen.expect("Game 2")
    assert re.search(f"medium: {score}.*does not count", play_on(screen))
    screen.sendeof()
    assert "95%" not in ends(screen)
    first, second = (record_lines(path)[1] for path in kept())
    assert (first["packs"], first["moves"]) == (second["packs"], second["moves"])
    assert "1 game verified" in cardcli("replay", kept()[1], "--verify").stdout
    assert {row["player"] for row in rows("review", "--effort", 1)} == {"You"}
    assert "Usage" in cardcli(code=2).stderr


def test_the_menu_fits_and_remembers_the_last_choice():
    with sitting(columns=44) as screen:
        screen.expect(r"\[koltsina\] ")
        assert max(map(len, screen.before.splitlines())) <= 44
        for line, reply in (
            ("stats", "no game for `stats` yet;"),
            ("акгк", "Russian"),
            ("four", "level"),
            ("2", "North"),
        ):
            screen.sendline(line)
            screen.expect(reply)
    with sitting() as screen:
        for reply in r"\[four\] ", r"\[medium\] ":
            screen.expect(reply)
            screen.sendline()
        screen.expect("--players 4 --level medium")


def test_the_menu_offers_only_what_there_is_a_game_for():
    with sitting() as screen:
        screen.expect("What would you like")
        assert not re.search("continue|review|practice|stats", screen.before)
        for line, reply in ("schtoss", "Your move"), ("leave", "Another game"):
            screen.sendline(line)
            screen.expect(reply)
    with sitting() as screen:
        screen.expect("What would you like")
        assert re.findall("continue|review|practice|stats", screen.before) == ["stats"]
        for line, reply in ("teams", "Which level"), ("hard", "--teams --level expert"):
            screen.sendline(line)
            screen.expect(reply)
        screen.expect("You and North against West and East")
