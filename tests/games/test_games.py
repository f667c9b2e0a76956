import shutil
from functools import partial

import pytest

from cardcli import games
from cardcli.errors import BadInput
from cardcli.wording import wrapped
from tests.support import ROOT, cardcli
from tests.support.games import KOLTSINA, SCHTOSS


def test_games_go_by_every_spelling():
    for spelling in ["KOLTSINA", "Kontsina", "kolitsina", "Κολτσίνα", "ΚΟΝΤΣΙΝΑ"]:
        assert games.find(spelling).name == "koltsina"
    for spelling in ["Schtoss", "shtoss", "STOSS", "штосс"]:
        assert games.find(spelling).name == "schtoss"
    with pytest.raises(BadInput, match="did you mean `koltsina`"):
        games.find("coltsina")


@pytest.mark.parametrize(
    ("game", "rules"),
    [(KOLTSINA, {}), (KOLTSINA, {"teams": True}), (SCHTOSS, {}), (SCHTOSS, {"plie": "opening"})],
)
def test_the_rules_fit_one_screen(game, rules):
    lines = wrapped(game(game.rules_type(**rules)).how_to_play(), 78).splitlines()
    assert len(lines) <= 23
    assert max(map(len, lines)) <= 80


def test_a_third_game_needs_only_its_folder(tmp_path):
    shutil.copytree(ROOT / "cardcli", "cardcli", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(ROOT / "tests/samples/highcard", "cardcli/games/highcard")
    (tmp_path / "bot.py").write_text("def choose(view, rng):\n    return max(view.moves)\n")
    (tmp_path / "m.yaml").write_text("game: highcard\nplayers: [bot.py, random]\n")
    run = partial(cardcli, fresh=True)  # so that it imports the copy
    assert "Your move" in run("play", "highcard", "--robot", "bot.py", stdin="moves\nquit\n").stderr
    assert "forfeit" not in run("match", "m.yaml", "--isolate", "--record", "r.jsonl").stderr
    assert "12 games verified" in run("replay", "r.jsonl", "--verify").stdout
    assert "bot played" in run("replay", "r.jsonl", "--game", 1).stdout
