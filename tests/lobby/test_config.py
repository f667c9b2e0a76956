from tests.support import cardcli


def test_a_rule_goes_to_the_tables_that_have_it(serve):
    ada = serve("--rule", "teams=true", "--rule", "pack=36").connect("Ada")
    ada.expect("2  Koltsina, 4 seats, teams=true -")
    ada.expect("3  Schtoss, 9 seats, pack=36 -")
    assert "did you mean `teams`" in cardcli("serve", "--rule", "team=true", code=2).stderr
