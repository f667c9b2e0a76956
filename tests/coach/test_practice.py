import re

from cardcli import read_record
from cardcli.cards import spell
from tests.support import cardcli
from tests.support.records import record


def test_the_other_hand_is_shown_only_in_the_last_round():
    path = record(games=1, seed=2)
    said = cardcli("practice", path, "--count", 99, stdin="skip\n" * 99).stderr
    (game,) = read_record(path)
    other_hands = {spell(view.unseen) for view, _ in game.turns() if not view.stock}
    rounds = set()
    for position in said.split("\nPosition ")[1:]:
        number = int(re.search(r"Round (\d) of 6", position)[1])
        rounds.add(number)
        shown = re.search(r"Nothing is hidden now: the other hand is (.*)\.", position)
        assert bool(shown) == (number == 6)
        assert not shown or shown[1] in other_hands
    assert {6} < rounds
