"""What a hand-in costs; then from a zip to a gradebook, for a class and a tenth of it. Linux only.

python -m benchmarks.course [STUDENTS]
"""

import os
import shutil
import sys
import tempfile
import zipfile
from pathlib import Path

from benchmarks.speed import CARDCLI, report, run

GRADES = """
game: koltsina
games: 200
players: [class/*/]
against: [random, greedy]
marks: [{against: random, from: 0, to: 3, points: 50}, {against: greedy, from: -1, to: 1, points: 50}]
"""
BOT = "choose = lambda view, rng: max(view.moves, key=lambda m: len(m.take) + {} * rng.random())"


def cost_of_the_starter():
    """Return the processor seconds of its games in a new course, from a tenth of them."""

    def used(games):
        before = os.times()
        run(CARDCLI, "match", "grades.yaml", "--quiet", "--seed", 1, "--games", games)
        after = os.times()
        return sum(after[2:4]) - sum(before[2:4])

    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        run(CARDCLI, "new", "koltsina", ".", "--course")
        shutil.rmtree("class")
        shutil.copytree("kit/bot", "class/starter")
        return (used(242) - used(2)) * 10


def seconds(students):
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        with zipfile.ZipFile("export.zip", "w") as export:
            for id in range(1, students + 1):
                export.writestr(f"Student_{id}_assignsubmission_file/bot.py", BOT.format(id / 50))
        lines = [f"Participant {id}," for id in range(1, students + 1)]
        Path("sheet.csv").write_text("\n".join(["Identifier,Grade", *lines]))
        Path("grades.yaml").write_text(GRADES)
        steps = [
            "unpack export.zip class",
            "match grades.yaml --quiet --strict --record r.jsonl",
            "report r.jsonl --feedback pages --gradebook sheet.csv --column Grade",
        ]
        return [run(CARDCLI, *step.split())[0] for step in steps]


if __name__ == "__main__":
    print(f"the starter, in a new course: {cost_of_the_starter():.0f} s of processor time")
    many = int(sys.argv[1]) if sys.argv[1:] else 200
    large, small = seconds(many), seconds(many // 10)
    for step, more, less in zip(
        ("unpack", "match", "report", "all"),
        [*large, sum(large)],
        [*small, sum(small)],
        strict=True,
    ):
        report(
            f"{many} hand-ins against {many // 10}: {step}",
            more / less,
            f"{more:.1f} / {less:.1f} s",
        )
