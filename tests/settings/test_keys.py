import pytest

from tests.support import cardcli, match_file, record_lines
from tests.support.matches import MATCH, against_greedy


@pytest.mark.parametrize(("given", "meant"), [("no", False), (0, False), ("yes", True), (1, True)])
def test_a_switch_means_what_it_says(given, meant):
    against_greedy(["random"], in_process=given, record="r.jsonl")
    assert record_lines("r.jsonl")[0].get("in_process", False) is meant


def test_every_count_takes_a_thousands_separator():
    words = "compare", "koltsina", "greedy", "random", "--seed", 1, "--max-games"
    assert cardcli(*words, "1,000").stdout == cardcli(*words, 1000).stdout


def test_an_option_changes_only_the_house_rules_that_it_names():
    file = match_file(MATCH["players"], rules={"must_capture": True, "teams": True})
    cardcli("match", file, "--rule", "teams=no", "--record", "r.jsonl")
    rules = record_lines("r.jsonl")[0]["rules"]
    assert (rules["must_capture"], rules["teams"]) == (True, False)
