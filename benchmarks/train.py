"""Run the manual's MaskablePPO recipe, and enter the result in a league. It needs sb3-contrib.

python -m benchmarks.train
"""

import os
import re
import sys
import tempfile
from pathlib import Path

import cardcli
from benchmarks.speed import run


def main():
    page = Path("docs/python.md").read_text(encoding="utf-8")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for code, name in re.findall(r"```python\n(# (\w+\.py).*?)```", page, re.DOTALL):
            Path(name).write_text(code)
        print(f"trained in {run(sys.executable, 'train.py')[0]:.0f} s", flush=True)
        for opponent in "random", "greedy":
            match = {"game": "koltsina", "players": ["policy.py"], "against": [opponent]}
            (row,) = cardcli.standings(cardcli.run_match(match, games=1000, seed="fresh"))
            print(f"against {opponent}: {row['wins']} wins and {row['forfeits']} forfeits in 1,000")


if __name__ == "__main__":
    main()
