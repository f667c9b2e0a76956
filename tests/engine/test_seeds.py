"""Which games share their cards and their luck, and which must not."""

from random import Random

from cardcli.api import run_match
from cardcli.cards import PACK, spell
from cardcli.engine.seeds import derive, shuffled
from tests.support import cardcli, match_file, record_lines, write


def test_a_seed_gives_the_same_cards_on_every_python():
    assert spell(shuffled(PACK, Random(derive("7", "pack 1")))[:8]) == "8D 4H JS 7S 8S AS AD 5C"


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


def test_a_bots_rng_never_changes_the_deal():
    write(
        "thirsty.py",
        "def choose(view, rng):\n    rng.seed(rng.random())\n    return view.moves[0]\n",
    )
    packs = []
    for bot in ["thirsty.py", "greedy"]:
        cardcli("match", match_file([bot, "random"]), "--record", f"{bot}.jsonl")
        packs.append([game["packs"] for game in record_lines(f"{bot}.jsonl")[1:]])
    assert packs[0] == packs[1]
