import json
import re
import shutil
from pathlib import Path

from cardcli import run_match
from tests.support import SAMPLES, cardcli, in_terminal, rows
from tests.support.records import keep_as_own
from tests.support.terminal import typed, worst_first


def test_practice_sets_the_worst_first_and_brings_a_missed_one_back_another_day():
    keep_as_own("random", "greedy", 1)
    worst, second, third, *rest = worst_first(rows("review"))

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
    keep_as_own("random", "greedy", 2)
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
