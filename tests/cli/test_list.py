from tests.support import cardcli


def test_it_names_the_built_ins_and_the_house_rules():
    listing = cardcli("list").stdout
    assert all(word in listing for word in ("expert", "strict", "must_capture=false", "plie=full"))
