"""What the course's marks give to known bots, and how often a grade's interval holds.

python -m benchmarks.marks [ladder] [coverage]
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random

from cardcli.records.format import Header, RecordedPlayer
from cardcli.settings.marks import Mark
from cardcli.stats.grades import Grades
from cardcli.stats.standings import Tally
from tests.support import ROOT
from tests.support.simulation import COUNTER, KOLTSINA, real_deals

REFERENCES = "random", "greedy", "medium"
# Where the bot's true margin lies in each reference's rule: 0 is at `from`, and 1 is at `to`.
PLACES = {
    "one rule, in the middle": (0.5,),
    "one rule, just at full marks": (1,),
    "three rules, in the middle": (0.5, 0.5, 0.5),
    "three rules, near full marks": (0.9, 0.9, 0.9),
    "three rules, just at full marks": (1, 1, 1),
    "three rules, near 0": (0.1, 0.1, 0.1),
    "three rules, just at 0": (0, 0, 0),
    "at 0, in the middle, at full marks": (0, 0.5, 1),
    "one rule far past its end": (3, 0.5, 0.5),
}


def ladder():
    """Grade five bots by a new course's own file. Their moves do not depend on the sandbox."""
    cardcli = sys.executable, "-m", "cardcli"
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run([*cardcli, "new", "koltsina", "course", "--course"], cwd=scratch, check=True)
        course = Path(scratch, "course")
        starter = "{name: starter, strategy: kit/bot/bot.py}"
        bots = f"random, {starter}, {COUNTER}, {ROOT}/strategies/monte_carlo.py, expert"
        file = course / "grades.yaml"
        file.write_text(file.read_text().replace("class/*/", bots) + "sandbox: false\n")
        options = "--seed", "1", "--in-process", "--game-time", "off"
        subprocess.run([*cardcli, "match", file, *options], check=True)


def population(deals):
    """Return real deals of `counter`, each with its games against every reference."""
    return real_deals([COUNTER], deals, against=list(REFERENCES), rng="deal")


def graded(deals, marks):
    players = [RecordedPlayer(name, {}, "", name != "counter") for name in ("counter", *REFERENCES)]
    header = Header(KOLTSINA, "", 2, tuple(players), schedule="against", marks=marks)
    grades = Grades(header, Tally(KOLTSINA))
    for number, deal in enumerate(deals, start=1):
        games = [game._replace(deal=number) for game in deal]
        grades.tally.add(games)
        grades.add(games)
    return grades


def coverage(whole, deals, matches, places=PLACES):
    """Return, for each of the `places`, the share of intervals that hold the true grade."""
    truth = graded(whole, (Mark("random", 0, 1, 1),))
    cases = {}
    for case, shares in places.items():
        marks = []
        for reference, share in zip(reversed(REFERENCES), shares, strict=False):
            start = truth.tally.between("counter", reference).margin - 2 * share
            marks.append(Mark(reference, start, start + 2, 100 / len(shares)))
        truth.header = truth.header._replace(marks=tuple(marks))
        cases[case] = truth.header, truth.rows()[0].grade
    rng = Random(deals)
    hits = dict.fromkeys(cases, 0)
    for _ in range(matches):
        sample = [whole[int(rng.random() * len(whole))] for _ in range(deals)]
        grades = graded(sample, truth.header.marks)
        for case, (header, true_grade) in cases.items():
            grades.header = header
            (row,) = grades.rows()
            hits[case] += row.grade_low <= true_grade <= row.grade_high
    return {case: count / matches for case, count in hits.items()}


if __name__ == "__main__":
    wanted = sys.argv[1:] or ["ladder", "coverage"]
    if "ladder" in wanted:
        ladder()
    if "coverage" in wanted:
        whole = population(1000)
        for deals in 20, 100:
            for case, share in coverage(whole, deals, matches=2000).items():
                print(f"{deals:4} deals, {case:36}{share:6.1%}", flush=True)
