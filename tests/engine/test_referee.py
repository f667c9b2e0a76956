from cardcli.api import run_match
from tests.support import match_file, rows, write


def test_forfeits_in_teams_and_in_schtoss():
    match_file(["bad.py", "random"], rules={"teams": True})
    write("bad.py", "def choose(view, rng):\n    return view.moves[0] if view.seat else None\n")
    game = rows("match", "match.yaml")[:4]
    assert [(row["result"], row["fault"]) for row in game] == [
        ("forfeit", "illegal"), ("win", None), ("forfeit", None), ("win", None)
    ]  # fmt: skip
    assert game[2]["score"] == 0
    write("mute.py", "def choose(view, rng):\n    return None\n")
    match_file(["mute.py", "random"], game="schtoss", seats=3, croupier="bad.py")
    bank, mute, other = rows("match", "match.yaml")[:3]
    assert (bank["result"], mute["result"], mute["score"], mute["purse"]) == (
        "forfeit",
        "forfeit",
        -1000,
        0,
    )
    assert bank["score"] == 1000 - other["score"]


def koltsina(*players, **keys):
    """Each game's rows."""
    games = {}
    for row in run_match({"game": "koltsina", "players": list(players), "seed": 1}, jobs=1, **keys):
        games.setdefault(row["game"], []).append(row)
    return list(games.values())


def test_a_shared_highest_score_is_a_draw_for_those_who_share_it():
    seen = set()
    for game in koltsina("greedy", "greedy", "greedy", "greedy", seats=4, games=24):
        scores = [row["score"] for row in game]
        top = "win" if scores.count(max(scores)) == 1 else "draw"
        assert [row["result"] for row in game] == [
            top if score == max(scores) else "loss" for score in scores
        ]
        seen.add(top)
    assert seen == {"win", "draw"}


def test_a_forfeit_by_the_second_partner_costs_the_whole_side():
    write("bot.py", "def choose(view, rng):\n    return None if view.seat == 2 else view.moves[-1]")
    (game,) = koltsina("bot.py", "random", games=1, rules={"teams": True})
    assert [row["result"] for row in game] == ["forfeit", "win", "forfeit", "win"]
    assert [row["score"] for row in game[::2]] == [0, 0]
    assert [row["fault"] for row in game] == [None, None, "illegal", None]
