import shutil
from types import SimpleNamespace

from cardcli.coach.history import History
from cardcli.coach.own_results import score_line
from tests.support import cardcli, made_once, rows
from tests.support.records import keep_as_own


def own_score(game):
    return game["scores"][game["players"].index("You")]


@made_once
def own():
    """Keep three duels, a game in teams, two of Schtoss and a repeat. Then run `stats` twice."""
    duels = keep_as_own("medium", "random", 3)
    keep_as_own("greedy", "easy", 1, seats=4, rules={"teams": True})
    # These have the duels' seed, but other cards.
    rounds = keep_as_own("flat", None, 2, "schtoss", seed="random")
    shutil.copy("home/games/2026-01-02T0000.jsonl", "home/games/2026-01-03T0000.jsonl")
    said = cardcli("stats").stderr
    return SimpleNamespace(
        duels=duels, rounds=rounds, said=said, tables=rows("stats", "--review-all")
    )


def test_it_says_which_games_are_not_reviewed_or_not_counted(own):
    assert "Not reviewed yet: 3 games" in own.said and "Not counted: 1 game" in own.said


def test_it_gives_the_net_in_schtoss(own):
    assert f"your net is {sum(map(own_score, own.rounds)):+,} over 2 games" in own.said


def test_it_sums_each_table(own):
    teams, duel, bank = own.tables
    wins = sum(own_score(game) > min(game["scores"]) for game in own.duels)
    assert list(duel.values())[:5] == ["koltsina", "random", "2 seats", 3, wins]
    assert (teams["table"], bank["against"], bank["chance_lost"]) == ("teams", "house", None)


def test_it_lists_the_latest_first_and_cards_seen_before_do_not_count(own):
    listed = rows("stats", "--show", "games")
    assert [(row["number"], row["game"][0], row["counts"]) for row in listed[:4]] == [
        (1, "k", "no"), (1, "s", "yes"), (2, "s", "yes"), (2, "k", "yes")
    ]  # fmt: skip


def test_a_games_number_is_the_one_that_review_takes(own):
    game = rows("stats", "--show", "games")[5]
    (reviewed,) = rows("review", "--last", 4, "--show", "players")
    assert (game["score"], game["chance_lost"]) == (
        own_score(own.duels[1]),
        reviewed["chance_lost"],
    )
    assert "you have 5 games" in cardcli("review", "--last", 6, code=2).stderr


def test_the_score_in_teams_is_the_teams():
    keep_as_own("greedy", "easy", 1, seats=4, rules={"teams": True})
    history = History()
    assert score_line(history).startswith("Your team, at a table with ")
    history.games[-1].person = "Ada"
    assert score_line(history).startswith("Ada's team, at a table with ")
