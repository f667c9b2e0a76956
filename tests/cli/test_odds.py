from tests.support import cardcli, rows


def test_the_odds_command():
    assert rows("odds", "schtoss") == [
        {"win": "400/833", "lose": "400/833", "plie": "33/833", "edge": "33/833"}
    ]
    assert "48.02" in cardcli("odds", "schtoss").stdout
    assert "even number" in cardcli("odds", "schtoss", "--left", 7, code=2).stderr
    assert "must be 4" in cardcli("odds", "schtoss", "--left", 52, "--copies", 3, code=2).stderr
