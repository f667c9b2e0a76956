import pytest

from cardcli import games
from cardcli.errors import BadInput
from cardcli.wording import wrapped
from tests.support import cardcli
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


@pytest.mark.parametrize("spelling", ["koltsina", "Κολτσίνα", "shtoss"])
def test_our_own_games_start_without_looking_for_others(spelling):
    done = cardcli("play", spelling, "--humans", 0, "--quiet", env={"PYTHONVERBOSE": "1"})
    assert "import 'cardcli.games'" in done.stderr
    assert "import 'importlib.metadata'" not in done.stderr
