import re
from contextlib import closing
from pathlib import Path

import pytest

from cardcli.cards import PACK
from tests.support import cardcli, pack_starting, record_lines, rows, write
from tests.support.lobby import Lobby, play_a_game, recorded_games, schtoss_table


def test_t3_t4_t7_a_game_grows_to_four_and_shrinks_again(lobby):
    ada = lobby.seat("Ada", 1)
    assert ada.heard[-1] == "Game 1: Ada, greedy."
    ben = lobby.seat("Ben", 1)
    assert ben.heard[-1] == "Game 1: Ada, Ben."
    cy = lobby.seat("Cy", 1)
    assert "next game" in cy.heard[-1]
    ada.expect("Game 1: Ada, Ben.")
    for _ in range(24):
        ada.move()
        ben.move()
    cy.expect("^Totals: ")
    cy.expect("Game 2: Ada, Ben, Cy, greedy.")
    di = lobby.seat("Di", 1)
    assert di.heard[-1] == "Game 2: Ada, Ben, Cy, Di."
    cy.send("leave")
    ada.expect("Game 2: Ada, Ben, Di, greedy.")
    di.close()
    ada.expect(r"Game 2: Ada, Ben\.")


def test_t10_punters_come_and_go_between_rounds(lobby):
    ada = lobby.seat("Ada", 3)
    ben = lobby.seat("Ben", 3)
    assert "next round" in ben.heard[-1]
    ada.send("7 50", "cut 9")
    ben.expect("Round 2: house, Ada, Ben.")
    ada.send("QH 20")
    ben.expect("^Your move")
    assert not any("QH" in line for line in ben.heard[-8:])
    ben.send("8 30")
    ada.expect(r"Your move \[cut.*")
    ada.expect(r"Your move \[cut.*")
    ada.close()  # she was to cut; her stake stands
    ben.expect("Round 3: house, Ben.")
    first, second = record_lines("games/table-3.jsonl")[1:]
    assert first["purses"] == [100_000, 1000]
    assert second["purses"] == [100_000 + first["scores"][0], 1000 + first["scores"][1], 1000]
    assert list(map(abs, second["scores"][1:])) == [20, 30]
    assert not any("restart" in line for line in ben.heard)
    assert "2 games verified" in cardcli("replay", "games/table-3.jsonl", "--verify").stdout
    assert rows("report", "games/table-3.jsonl", "--show", "scores")[0]["player_2"] is None


def test_a_broke_punter_watches_and_a_broken_bank_opens_again(serve):
    write("one.deck", " ".join(map(str, PACK)))  # cut at 3, an ace is beaten and a two wins
    write("t.yaml", "- {game: schtoss, deck: one.deck, rules: {purse: 50, bank: 50}}")
    ada = serve("--tables", "t.yaml").seat("Ada", 1)
    ada.send("2 50", "cut 3")
    ada.expect("The bank is broken")
    ada.expect(r"house +bank +50$")
    ada.expect(r"Ada +purse +100$")
    ada.send("A 50", "cut 3", "A 50", "cut 3")
    ada.expect("cannot pay the minimum")
    ada.ask("who", "watching: Ada")
    ada.ask("sit", r"Ada +purse +50$")


def test_a_watcher_is_not_told_to_deal(lobby):
    lobby.seat("Ada", 1).ask("wait", "The table waits")
    eve = lobby.connect("Eve", "join 1", "no")
    assert eve.expect("^This table is waiting.*")[0] == "This table is waiting for friends."


def test_friends_who_arrive_apart_can_start_together(lobby):
    ada = lobby.seat("Ada", 1)
    assert "You have 60 s for each move." in ada.heard
    ada.ask("wait", "The table waits")
    ben = lobby.connect("Ben", "join 1", "yes")
    ben.expect("waiting for friends. Type `deal`")
    ben.ask("deal", "Game 1: Ada, Ben.")
    ben.expect("It is Ada's turn")
    cy = lobby.seat("Cy", 1)
    cy.ask("deal", "Only those who are playing")
    ada.expect("each player can type `deal`")
    ada.ask("deal", "Ben must type it too")
    ben.send("deal")
    cy.expect("Game 1: Ada, Ben, Cy, greedy.")


@pytest.mark.parametrize("passes", [False, True])
def test_a_loser_passes_the_seat_only_if_the_table_says_so(serve, passes):
    write("t.yaml", f"- {{game: koltsina, robot: greedy, loser_leaves: {passes}}}")
    lobby = serve("--tables", "t.yaml")
    ada, ben, cy = (lobby.seat(name, 1) for name in ("Ada", "Ben", "Cy"))
    assert cy.heard[-1].endswith("until they lose a game." if passes else "until they leave.")
    ada.expect("Game 1: Ada, Ben.")
    for _ in range(24):
        ada.move()
        ben.send("drop " + ben.expect(r"^Your move \[(\w+)")[1])
    (ben if passes else cy).expect("^Totals")
    (ben if passes else cy).expect("number 1 in the queue")
    ada.expect("Game 2: Ada, Cy." if passes else "Game 2: Ben, Ada.")


def test_the_next_game_waits_for_those_with_a_token(lobby):
    ada, ben = play_a_game(lobby, "Ada", "Ben")
    ada.ask("", "Waiting for Ben to be ready")
    ben.ask("help", "Enter, ready")
    ben.ask("history", r"^  1\. Ada (took|dropped)")
    ben.send("review")
    lobby.seat("Cy", 1).move()  # other tables go on
    ben.expect("Reviewing")
    ben.expect("Press Enter when you are ready")
    before, _, after = ben.so_far().partition("Ben: 2 blunders")
    assert after and "`review` shows" in before and "`review` shows" not in after
    assert "blunder" not in ada.so_far()
    assert "Game 2" not in ada.so_far()
    ben.send("ready")
    ada.expect("Game 2: Ben, Ada.")


def test_the_pause_ends_by_itself_and_a_review_makes_it_longer(serve):
    lobby = serve("--robot", "greedy", constants={"table.PAUSE_SECONDS": 1})
    (ada,) = play_a_game(lobby, "Ada")
    ada.expect("starts in 1 s")
    ada.expect("Game 2")
    ada.send("quit")
    (ben,) = play_a_game(serve("--robot", "greedy"), "Ben")
    ben.expect("starts in 30 s")
    ben.send("review")
    assert 60 < int(ben.expect(r"starts in (\d+) s")[1]) <= 120


def test_the_pause_does_not_wait_for_a_guest_who_has_left(lobby):
    ada, ben = play_a_game(lobby, "Ada", "Ben")
    ada.ask("", "Waiting for Ben")
    ben.send("leave")
    ada.expect("Game 2: Ada, greedy.")
    ben.ask("review", "Reviewing")
    lobby.seat("Eve", 2, "no").ask("review", "that you have finished")


def test_a_level_holds_from_the_next_game_until_the_table_is_empty(serve):
    lobby = serve("--record", "games")
    ada, eve = lobby.seat("Ada", 2), lobby.seat("Eve", 2, "no")
    eve.ask("level easy", "Only those who have a seat")
    ada.ask("level silly", "one of easy, medium (and|or) expert")
    ada.ask("level Easy", "Ada sets the robots to easy")
    ada.ask("who", r"expert \(robot\)")
    ada.ask("deal", "Game 1: Ada, easy.")
    for _ in range(24):
        ada.move()
    ada.expect("Game 2: easy, Ada.")
    assert "1 game verified" in cardcli("replay", "games/table-2.jsonl", "--verify").stdout
    assert {row["player"] for row in rows("report", "games/table-2.jsonl")} == {"Ada", "easy"}
    ada.ask("leave", "You left")
    eve.ask("sit", "Game 2: Eve, expert.")


@pytest.fixture
def schtoss(serve):
    write("one.deck", " ".join(map(str, PACK)))  # cut at 3, an ace is beaten and a two wins
    write("t.yaml", "- {game: schtoss, deck: one.deck}")
    return serve("--tables", "t.yaml", "--record", "games")


def test_a_friend_holds_the_bank_and_answers_large_stakes_without_seeing_the_card(schtoss):
    ada, ben = schtoss.seat("Ada", 1), schtoss.seat("Ben", 1)
    ada.send("bank")
    ben.expect("Round 1: Ada, Ben.")
    ben.ask("bank", "Ada holds the bank, until")
    ben.send("2H 500")
    ada.expect(r"^Your move \[accept")
    assert "2H" not in ada.so_far()
    ada.send("accept")
    ben.expect(r"^Your move \[cut")
    ben.ask("cut 3", r"Ada +bank +99,500")
    ben.send("2 400")
    ada.expect(r"^Your move \[accept")
    ada.ask("bank", "The house holds it from the next round")
    ada.ask("who", "bank: Ada; playing: Ben$")
    ada.ask("refuse", "refused")
    ben.send("A 50", "cut 3")
    ben.expect("Round 3: house, Ben.")
    first, second = record_lines("games/table-1.jsonl")[1:]
    assert (first["players"], first["scores"]) == (["Ada", "Ben"], [-500, 500])
    assert (second["players"], second["scores"]) == (["Ada", "Ben"], [50, -50])
    assert "2 games verified" in cardcli("replay", "games/table-1.jsonl", "--verify").stdout
    assert {"Ada", "Ben"} <= {row["player"] for row in rows("report", "games/table-1.jsonl")}


def test_the_house_steps_in_when_the_croupier_leaves(schtoss):
    ben, ada = schtoss.seat("Ben", 1), schtoss.seat("Ada", 1, "no")
    ada.send("bank")
    ben.expect("Round 1: Ada, Ben.")
    ben.send("2 500")
    ada.expect(r"^Your move \[accept")
    ada.close()
    ben.expect("Ada left, so the house takes the bank")
    ben.expect("house accepted")
    ben.expect(r"^Your move \[cut")
    ben.ask("cut 3", "Round 2: house, Ben.")
    ben.expect(r"Ben +purse +1,500")
    assert "1 game verified" in cardcli("replay", "games/table-1.jsonl", "--verify").stdout


def test_the_bank_changes_hands_after_the_round_and_a_purse_waits_for_its_owner(schtoss):
    ada, ben = schtoss.seat("Ada", 1), schtoss.seat("Ben", 1)
    ada.ask("2 50", "^Your move .cut")
    ada.ask("bank", "Ada holds the bank from the next round")
    ada.send("cut 3")
    ben.expect("Round 2: Ada, Ben.")
    ada.ask("sit", "a seat in the next round")
    ben.send("7 50", "cut 9")
    ada.expect("Round 3: house, Ben, Ada.")
    ada.expect(r"Ada +purse +1,050")


def test_a_punter_who_leaves_is_announced_once(schtoss):
    ada, ben = schtoss.seat("Ada", 1), schtoss.seat("Ben", 1)
    ada.send("7 50", "cut 9")
    ben.expect("Round 2: house, Ada, Ben.")
    ada.send("leave")
    ben.expect("^Your move")
    assert len(re.findall(r"(?m)^Ada (left|leaves)", ben.so_far())) == 1


def serving(*words):
    return closing(Lobby("--robot", "greedy", *words))


def hand(visitor):
    return set(visitor.expect(r"^Your move \[(.*)\]")[1].split())


def test_a_restart_deals_fresh_cards_and_uses_up_a_deal(tmp_path):
    with serving("--record", "games") as lobby:
        ada = lobby.seat("Ada", 2)
        seen = hand(ada)
        ben = lobby.seat("Ben", 2)
        for _ in range(24):
            ada.move()
            ben.move()
        (game,) = recorded_games(tmp_path / "games/table-2.jsonl", 1)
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
        played = recorded_games(tmp_path / "games/table-2.jsonl", 3)
    one, two, three = (dict(zip(game["players"], game["scores"], strict=True)) for game in played)
    assert told == [one, {name: one[name] + two[name] for name in one}, three]


def test_a_purse_or_a_bank_with_just_the_minimum_plays_on(tmp_path):
    with schtoss_table(purse=30, bank=30) as lobby:
        ada = lobby.seat("Ada", 1)
        for stake in "A 20", "2 10", "2 20", "2 10", "A 10":
            ada.send(stake, "cut 3")
        rounds = recorded_games(tmp_path / "games/table-1.jsonl", 5)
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
        last = recorded_games(tmp_path / "games/table-1.jsonl", 3)[2]
    assert (last["players"][1:], last["purses"][1:]) == (["Ben", "Ada"], [110, 100])


def test_passing_the_bank_in_mid_round_uses_up_that_rounds_pack(lobby):
    ada, ben = lobby.seat("Ada", 3), lobby.seat("Ben", 3)
    ada.ask("2 50", "^Your move .cut")
    ada.ask("bank", "Ada holds the bank from the next round")
    ada.send("cut 3")
    ben.expect("Round 2: Ada, Ben.")
    ben.send("7 50", "cut 9")
    first, second = recorded_games(Path("games/table-3.jsonl"), 2)
    assert first["packs"] != second["packs"]
    assert (first["deal"], second["deal"]) == (1, 2)


def test_partners_share_one_total(tmp_path):
    write("t.yaml", "- {game: koltsina, robot: greedy, rules: {teams: true}}")
    with closing(Lobby("--tables", "t.yaml", "--record", "games")) as lobby:
        ada = lobby.seat("Ada", 1)
        for _ in range(24):
            ada.move()
        line = ada.expect("^Totals.*")[0]
        played = recorded_games(tmp_path / "games/table-1.jsonl", 2)
    names = played[0]["players"]
    for seat in 0, 1:
        total = sum(game["scores"][game["players"].index(names[seat])] for game in played)
        assert f" {names[seat]} and {names[seat + 2]} {total}" in line
