"""`stats`, `practice` and `review --last`, on a folder of a person's games."""

import json
import re
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from cardcli import run_match
from cardcli.coach.own_results import next_level
from tests.support import SAMPLES, cardcli, in_terminal, record_lines, rows, write


def keep(player, opponent, games, game="koltsina", **keys):
    """As if a person had played as `player` does. Returns the games, the oldest first."""
    players = [{"name": "You", "strategy": player}, *([opponent] if opponent else [])]
    match = {"game": game, "players": players, "games": games, "seed": opponent or 1}
    list(run_match(match | {"duplicate": False} | keys, jobs=1, record="all.jsonl"))
    header, *lines = record_lines("all.jsonl")
    Path("all.jsonl").unlink()
    next(each for each in header["players"] if each["name"] == "You")["fingerprint"] = "human"
    for line in lines:
        number = len(list(Path("home/games").glob("*")))
        write(
            f"home/games/2026-01-02T{number:04}.jsonl",
            f"{json.dumps(header)}\n{json.dumps(line | {'game': 1})}\n",
        )
    return lines


def own_score(game):
    return game["scores"][game["players"].index("You")]


def test_stats_sums_each_table_and_leaves_out_cards_seen_before():
    duels = keep("medium", "random", 3)
    keep("greedy", "easy", 1, seats=4, rules={"teams": True})
    rounds = keep("flat", None, 2, "schtoss", seed="random")  # the duels' seed, but other cards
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


def test_stats_tells_the_trend_and_the_commonest_mistake():
    keep("random", "greedy", 2)
    keep("medium", "random", 2)
    said = " ".join(cardcli("stats", "--review-all").stderr.split())
    now, before = map(
        int, re.search(r"(\d+)% of a win a game in your last 2 games, and (\d+)%", said).groups()
    )
    lost = [row["chance_lost"] for row in rows("stats", "--show", "games")]
    assert [now, before] == pytest.approx([50 * sum(lost[:2]), 50 * sum(lost[2:])], abs=1)
    commonest = max(rows("stats", "--show", "kinds"), key=lambda row: row["moves"])
    assert f"commonest mistake: {commonest['kind']} ({commonest['moves']} moves" in said


@pytest.mark.parametrize(("player", "advised"), [("expert:effort=1", True), ("random", False)])
def test_the_next_level_is_suggested_once_one_is_outgrown(player, advised):
    keep(player, "easy", 10)
    assert ("--level medium" in " ".join(cardcli("stats").stderr.split())) == advised


def test_a_summary_spares_reading_the_record_until_that_changes():
    keep("greedy", "random", 2)
    before = rows("stats")
    first, second = sorted(Path("home/games").iterdir())
    first.write_bytes(b"x" * first.stat().st_size)
    with open("home/summaries.jsonl", "a") as file:
        file.write('\n{"format": "cardcli-summaries", "version": 1, "fi')
    assert rows("stats") == before
    second.write_text("torn")
    assert f"{second.name} cannot be read" in cardcli("stats").stderr
    first.unlink()
    assert rows("stats") == []


def test_practice_sets_the_worst_first_and_brings_a_missed_one_back_another_day():
    keep("random", "greedy", 1)
    graded = [row for row in rows("review") if row["kind"]]
    worst, second, third, *rest = sorted(graded, key=lambda row: -row["chance_lost"])

    def typed(move):
        return f"{'' if ' ' in move else 'drop '}{move}\n"

    def practice(*lines):
        return " ".join(cardcli("practice", "--count", 99, stdin="".join(lines)).stderr.split())

    said = practice(
        typed(worst["played"]), typed(second["advice"]), "hint\n", typed(third["advice"]), "skip\n"
    )
    assert worst["reason"] in said and "You got 1 of 3 right" in said
    assert said.count("Right:") == said.count("come back another day") == 2
    assert f"Position 1 of {len(rest)}." in practice()
    kept = Path("home/practice.jsonl")
    kept.write_text(re.sub(r"\d{4}-\d\d-\d\d", "2020-01-01", kept.read_text()))
    said = practice(typed(worst["advice"]))
    assert f"Position 1 of {len(rest) + 2}." in said and "1 of 1 right" in said
    assert f"Position 1 of {len(rest) + 1}." in practice()


def test_damage_costs_only_its_own_positions():
    keep("random", "greedy", 2)
    before = rows("stats", "--show", "games")
    summaries = Path("home/summaries.jsonl")
    summaries.write_text(
        re.sub(r'"chance_lost": [\d.]+', '"chance_lost": "x"', summaries.read_text())
    )
    assert rows("stats", "--show", "games") == before
    first = min(Path("home/games").iterdir())
    first.write_text(first.read_text().replace('"moves"', '"mives"'))
    said = cardcli("practice", "--count", 99, stdin="skip\n" * 99).stderr
    assert f"{first.name} cannot be read" in said and "Your move" in said


def test_practice_takes_a_players_mistakes_from_a_record():
    assert "nothing to practise" in cardcli("practice").stderr
    match = {"game": "koltsina", "players": ["random", "greedy"], "games": 1, "seed": 1}
    list(run_match(match, jobs=1, record="r.jsonl"))
    count = sum(bool(row["kind"]) for row in rows("review", "r.jsonl", "--player", "random"))
    assert (
        f"Position 1 of {count}."
        in cardcli("practice", "r.jsonl", "--player", "random", "--count", 99).stderr
    )
    assert (
        "did you mean `random`"
        in cardcli("practice", "r.jsonl", "--player", "randon", code=2).stderr
    )


def test_the_stored_files_of_version_1_open():
    shutil.copytree(SAMPLES / "home-v1", "home")
    summaries = Path("home/summaries.jsonl").read_text()
    said = cardcli("practice", "--count", 99).stderr
    mistakes = json.loads(summaries.splitlines()[-1])["mistakes"]
    assert f"Position 1 of {len(mistakes) - 1}." in said  # one was answered right
    assert Path("home/summaries.jsonl").read_text() == summaries
    with in_terminal() as screen:
        screen.expect(r"like\? \[four\]")


@pytest.mark.parametrize("wins", [6, 7])
def test_seven_wins_in_the_last_ten_outgrow_a_level(wins):
    results = ["win"] * 5 + ["loss"] * (10 - wins) + ["win"] * wins
    played = [
        SimpleNamespace(game="koltsina", layout="2 seats", against="easy", result=result)
        for result in results
    ]
    assert bool(next_level(SimpleNamespace(counted=lambda: played))) == (wins == 7)
