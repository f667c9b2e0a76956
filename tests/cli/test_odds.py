from tests.support import cardcli, rows


def test_the_odds_command():
    (row,) = rows("odds", "schtoss")
    assert list(row) == ["win", "lose", "plie", "edge", "win_%", "lose_%", "plie_%", "edge_%"]
    assert list(row.values()) == [*["400/833"] * 2, *["33/833"] * 2, 48.02, 48.02, 3.96, 3.96]
    assert cardcli("odds", "schtoss", "--format", "csv").stdout.endswith(",48.02,3.96,3.96\n")
    assert "48.02" in cardcli("odds", "schtoss").stdout
    assert "even number" in cardcli("odds", "schtoss", "--left", 7, code=2).stderr
    assert "must be 4" in cardcli("odds", "schtoss", "--left", 52, "--copies", 3, code=2).stderr
