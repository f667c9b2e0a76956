"""The cards and the chips at shared tables."""

import re
from contextlib import closing

from cardcli.cards import PACK
from tests.support import pack_starting, record_lines, until, write
from tests.support.lobby import Lobby


def serving(*words):
    return closing(Lobby("--robot", "greedy", *words))


def hand(visitor):
    return set(visitor.expect(r"^Your move \[(.*)\]")[1].split())


def games(path, count):
    until(lambda: path.exists() and path.read_bytes().count(b"\n") > count)
    return record_lines(path)[1:]


def test_a_restart_deals_fresh_cards_and_uses_up_a_deal(tmp_path):
    with serving("--record", "games") as lobby:
        ada = lobby.seat("Ada", 2)
        seen = hand(ada)
        ben = lobby.seat("Ben", 2)
        for _ in range(24):
            ada.move()
            ben.move()
        (game,) = games(tmp_path / "games/table-2.jsonl", 1)
    assert (game["game"], game["deal"], game["players"]) == (1, 2, ["Ada", "Ben"])
    assert set(game["packs"][0][:4]) != seen


def test_each_table_has_its_own_cards_and_the_seed_repeats_them():
    def hands():
        with serving() as lobby:
            return [hand(lobby.seat(name, table)) for name, table in [("Ada", 1), ("Ben", 2)]]

    first, second = hands()
    assert first != second
    assert hands() == [first, second]


def test_a_deck_is_dealt_from_its_first_pack_and_then_repeats():
    tops = "2H 3H 4H 5H", "6C 7C 8C 9C"
    write("two.deck", "\n".join(" ".join(map(str, pack_starting(top))) for top in tops))
    with serving("--deck", "two.deck") as lobby:
        ada = lobby.seat("Ada", 2)
        hands = [hand(ada)]
        for _ in range(2):
            ada.send("watch", "sit")
            hands.append(hand(ada))
    assert hands == [set(top.split()) for top in (*tops, tops[0])]


def test_totals_run_for_as_long_as_the_same_people_play(tmp_path):
    def totals_after_a_game(*visitors):
        for _ in range(24):
            for visitor in visitors:
                visitor.move()
        line = visitors[0].expect("^Totals.*")[0]
        return {name: int(points) for name, points in re.findall(r"(\w+) (\d+)", line)}

    with serving("--record", "games") as lobby:
        ada = lobby.seat("Ada", 2)
        told = [totals_after_a_game(ada), totals_after_a_game(ada)]
        hand(ada)
        told.append(totals_after_a_game(ada, lobby.seat("Ben", 2)))
        played = games(tmp_path / "games/table-2.jsonl", 3)
    one, two, three = (dict(zip(game["players"], game["scores"], strict=True)) for game in played)
    assert told == [one, {name: one[name] + two[name] for name in one}, three]


def schtoss_table(**rules):
    write("one.deck", " ".join(map(str, PACK)))  # cut at 3, an ace is beaten and a two wins
    tables = write("t.yaml", f"- {{game: schtoss, deck: one.deck, rules: {rules}}}")
    return closing(Lobby("--tables", tables, "--record", "games"))


def test_a_purse_or_a_bank_with_just_the_minimum_plays_on(tmp_path):
    with schtoss_table(purse=30, bank=30) as lobby:
        ada = lobby.seat("Ada", 1)
        for stake in "A 20", "2 10", "2 20", "2 10", "A 10":
            ada.send(stake, "cut 3")
        rounds = games(tmp_path / "games/table-1.jsonl", 5)
    assert [each["purses"] for each in rounds] == [[30, 30], [50, 10], [40, 20], [20, 40], [10, 50]]


def test_a_punter_who_sits_down_again_has_a_new_purse(tmp_path):
    with schtoss_table(purse=100) as lobby:
        ada = lobby.seat("Ada", 1)
        ben = lobby.seat("Ben", 1)  # while he stays, the table is never cleared
        ada.send("A 50", "cut 3", "watch", "sit")
        ben.expect("^Your move")
        ben.send("2 10", "cut 3", "2 10")
        ada.expect(r"^Round 3")
        ada.expect("^Your move")
        ada.ask("2 10", "Ada")
        ben.send("cut 3")
        last = games(tmp_path / "games/table-1.jsonl", 3)[2]
    assert (last["players"][1:], last["purses"][1:]) == (["Ben", "Ada"], [110, 100])


def test_a_later_server_leaves_an_earlier_record_alone(tmp_path):
    (tmp_path / "games").mkdir()
    earlier = write("games/table-1.jsonl", "an earlier evening\n")
    with schtoss_table() as lobby:
        lobby.seat("Ada", 1).send("2 10", "cut 3")
        (game,) = games(tmp_path / "games/table-1-2.jsonl", 1)
    assert (game["scores"], earlier.read_text()) == ([-10, 10], "an earlier evening\n")
    # With the server's own seed, one table's record would give away every other table's cards.
    assert "top-secret" not in (tmp_path / "games/table-1-2.jsonl").read_text()
