import pytest

from cardcli.cards import PACK
from cardcli.engine.prompt import Prompt
from cardcli.engine.referee import Referee
from cardcli.errors import Fault
from tests.support.games import SCHTOSS


@pytest.mark.parametrize(
    ("lines", "move"),
    [
        (["50 on 7"], "7S 50"),
        (["Д 50"], "QS 50"),
        (["queen of hearts 1,000"], "QH 1000"),
        (["7 all"], "7S 1000"),
        (["all", "ace"], "AS 1000"),
    ],
)
def test_ways_to_stake(lines, move):
    prompt = Prompt(Referee(SCHTOSS(), "ab", lambda _: PACK), 1)
    for line in lines:
        prompt.feed(line)
    assert prompt.move == move


def test_a_bots_answer_is_read_as_before():
    with pytest.raises(Fault):
        Referee(SCHTOSS(), "ab", lambda _: PACK).move("Д 50")
