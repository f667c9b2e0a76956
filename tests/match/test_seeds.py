"""Which games share their cards and their luck, and which must not."""

from cardcli.api import run_match
from cardcli.cards import PACK
from tests.support import record_lines, write


def recorded(game, players, record="r.jsonl", **keys):
    match = {"game": game, "players": players, "seed": 1} | keys
    list(run_match(match, jobs=1, record=record))
    return record_lines(record)[1:]


def packs(games):
    return [tuple(pack) for game in games for pack in game["packs"]]


def test_every_round_of_every_schtoss_deal_has_a_pack_of_its_own():
    dealt = packs(recorded("schtoss", ["flat"], games=4, rules={"rounds": 3}))
    assert len(dealt) == len(set(dealt)) == 12


def test_schtoss_takes_a_deck_a_round_at_a_time():
    deck = [tuple(map(str, PACK[top:] + PACK[:top])) for top in range(7)]
    write("seven.deck", "\n".join(map(" ".join, deck)))
    games = recorded("schtoss", ["flat"], deck="seven.deck", rules={"rounds": 3})
    assert (len(games), packs(games)) == (2, deck[:6])


def test_every_table_and_rotation_plays_the_deal_and_no_other_deal_does():
    dealt = packs(recorded("koltsina", ["greedy", "random", "random"], games=4))
    assert dealt == [dealt[0]] * 6 + [dealt[6]] * 6
    assert dealt[0] != dealt[6]


def test_another_seed_deals_other_cards():
    one, two = (recorded("koltsina", ["greedy"], f"{s}.jsonl", games=1, seed=s) for s in "ab")
    assert packs(one) != packs(two)


def test_every_seat_of_every_game_has_an_rng_of_its_own():
    write(
        "bot.py",
        """
        def choose(view, rng):
            if len(view.history) < 2:
                with open("draws", "a") as file:
                    print(rng.random(), file=file)
            return view.moves[0]
        """,
    )
    recorded("koltsina", ["bot.py", "bot.py"], games=4)
    with open("draws") as file:
        draws = file.read().split()
    assert len(draws) == len(set(draws)) == 8
