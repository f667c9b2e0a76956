import re

from cardcli.cards import PACK
from tests.support import cardcli, record_lines, rows, write
from tests.support.terminal import (
    EASY,
    HAND,
    ends,
    finish,
    helped,
    kept,
    plain_move,
    play_on,
    say,
    sitting,
    worst_first,
)


def test_each_table_has_a_score_of_its_own(play):
    greedy = "koltsina", "--robot", "greedy", "--seed"
    assert finish(play(*EASY)) == "You against easy: 1–0"
    assert re.fullmatch("You against greedy: (1–0|0–1)", finish(play(*greedy, 2)))
    assert re.fullmatch(
        "You against 3 x greedy: (1–0|0–1)", finish(play(*greedy, 3, "--players", 4))
    )
    assert re.fullmatch("You against easy: (2–0|1–1)", finish(play(*EASY[:4], 4)))
    assert helped() == [False] * 4


def test_play_goes_round_from_west_to_east(play):
    screen = play(*EASY, "--players", 4)
    assert re.search(r"(?m)^West \(4 in hand\) +East \(4 in hand\)", screen.before)
    say(screen, plain_move(screen))
    movers = re.findall(r"(?m)^(\w+) (?:took|dropped) ", screen.before)
    assert movers == ["You", "West", "North", "East"]


def test_k3_the_lead_passes_in_a_series_which_ends_with_a_clear_leader():
    done = cardcli(
        "play", "koltsina", "--seat", "greedy", "--seat", "greedy", "--to", 11, "--seed", 1
    )
    games = [line.split() for line in done.stdout.splitlines()[1:]]
    assert [game[2] for game in games[:3]] == ["greedy", "greedy-2", "greedy"]
    totals = [
        list(map(int, pair)) for pair in re.findall(r"Totals: \S+ (\d+), \S+ (\d+)", done.stderr)
    ]
    assert [best >= 11 and best > other for best, other in totals] == [False] * (len(games) - 1) + [
        True
    ]


def test_quit_prints_the_totals_so_far():
    done = cardcli("play", "schtoss", "--games", 5, "--rule", "rounds=1", stdin="7\ncut 3\nquit\n")
    assert len(done.stdout.splitlines()) == 2
    assert "Totals: " in done.stderr


def test_no_answer_after_a_game_is_thrown_away():
    with sitting("play", *EASY, "--deck", write("one.deck", " ".join(map(str, PACK)))) as screen:
        screen.expect(HAND)
    play_on(screen := sitting("play", "--continue"))
    for line, reply in (
        ("reveiw", "did you mean `review`"),
        ("υ", "Greek"),
        ("y", "no more packs"),
        ("retry", "Game 2"),
    ):
        screen.sendline(line)
        screen.expect(reply)
    screen.close()


def test_more_goes_through_the_review_and_review_starts_it_again():
    def answer(word):
        screen.sendline(word)
        screen.expect(r"Another game\? \[y/N\] ")
        return screen.before

    with sitting("play", "koltsina", "--level", "easy", "--seed", 2) as screen:
        while screen.expect([HAND, r"Another game\? \[y/N\] "]) == 0:
            screen.sendline(f"drop {screen.match[1]}")
        parts = [answer("review")]
        while "`more`" in parts[-1]:
            parts.append(answer("more"))
        assert len(parts) > 1 and "no more" in answer("more") and answer("review") == parts[0]
    flagged = [str(row["move"]) for row in worst_first(rows("review"))]
    assert sorted(re.findall(r"Move (\d+)\.", "".join(parts))) == sorted(flagged)


def test_a_series_offers_the_review_and_keeps_its_totals_when_continued():
    def totals(screen):
        while screen.expect([HAND, r"Totals: You (\d+), easy (\d+)\. First to 9"]) == 0:
            screen.sendline("#1" if "  #1 " in screen.before else screen.match[1])
        return screen.match.groups()

    first = totals(screen := sitting("play", *EASY, "--to", 9))
    screen.sendline("review")
    screen.expect("decisions.*Next game")
    screen.sendline("n")
    assert "goes on with this series" in ends(screen)
    screen = sitting("play", "--continue")
    assert totals(screen) == first
    second = totals(screen)
    game = record_lines(kept()[1])[1]
    assert (game["deal"], game["players"]) == (2, ["easy", "You"])
    assert [int(now) - int(then) for now, then in zip(second, first, strict=True)] == game[
        "scores"
    ][::-1]
    screen.close()


def test_cards_that_were_seen_in_a_game_that_was_left_do_not_count():
    with sitting("play", *EASY) as screen:
        play_on(screen, moves=2)
    with sitting("play", *EASY) as screen:
        assert "does not count" in play_on(screen)
