import shutil

from tests.support import cardcli, rows
from tests.support.records import keep_as_own


def own_score(game):
    return game["scores"][game["players"].index("You")]


def test_stats_sums_each_table_and_leaves_out_cards_seen_before():
    duels = keep_as_own("medium", "random", 3)
    keep_as_own("greedy", "easy", 1, seats=4, rules={"teams": True})
    rounds = keep_as_own(
        "flat", None, 2, "schtoss", seed="random"
    )  # the duels' seed, but other cards
    shutil.copy("home/games/2026-01-02T0000.jsonl", "home/games/2026-01-03T0000.jsonl")
    done = cardcli("stats")
    assert "Not reviewed yet: 3 games" in done.stderr and "Not counted: 1 game" in done.stderr
    assert f"your net is {sum(map(own_score, rounds)):+,} over 2 games" in done.stderr
    teams, duel, bank = rows("stats", "--review-all")
    wins = sum(own_score(game) > min(game["scores"]) for game in duels)
    assert list(duel.values())[:5] == ["koltsina", "random", "2 seats", 3, wins]
    assert (teams["table"], bank["against"], bank["chance_lost"]) == ("teams", "house", None)
    listed = rows("stats", "--show", "games")
    assert [(row["number"], row["game"][0], row["counts"]) for row in listed[:4]] == [
        (1, "k", "no"), (1, "s", "yes"), (2, "s", "yes"), (2, "k", "yes")
    ]  # fmt: skip
    (reviewed,) = rows("review", "--last", 4, "--show", "players")
    assert (listed[5]["score"], listed[5]["chance_lost"]) == (
        own_score(duels[1]),
        reviewed["chance_lost"],
    )
    assert "you have 5 games" in cardcli("review", "--last", 6, code=2).stderr
