from tests.support import cardcli


def test_the_rules_follow_a_house_rule():
    assert "most clubs" in cardcli("rules", "koltsina", "--rule", "scoring_suit=clubs").stdout
