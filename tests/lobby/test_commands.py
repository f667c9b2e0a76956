import re

import pytest

from tests.support import SHORT_LIMIT
from tests.support.lobby import play_a_game


def test_an_observer_who_types_a_sentence_is_told_of_say(lobby):
    eve = lobby.seat("Eve", 2, "no")
    eve.ask("is anybody here?", "type `say`")
    lobby.seat("Ada", 2)
    eve.ask("good luck Ada", "type `say`")
    eve.send("hint", "7H 3C")
    assert eve.so_far().count("type `say`") == 2


def test_silence_after_a_ping_is_a_lost_connection(serve):
    lobby = serve(constants={"commands._MOST_SILENCE": SHORT_LIMIT})
    eve = lobby.seat("Eve", 2, "no", first=["ping"])  # with no token, silence costs nothing
    lobby.seat("Ada", 2, first=["token", "ping"])
    eve.expect("Ada lost the connection")


def test_the_rules_of_a_game_are_told_once(lobby):
    ada = lobby.seat("Ada", 2)
    ada.send("leave", "join 1", "yes", "leave", "join 3", "no", "leave", "join 3", "yes")
    heard = ada.so_far()
    assert (heard.count("Take a card"), heard.count("Stake on a rank")) == (1, 1)


@pytest.mark.slow
def test_review_and_more_reach_every_costly_move_once(lobby):
    ada = lobby.seat("Ada", 2, first=["token"])
    for _ in range(24):
        ada.send("drop " + ada.expect(r"^Your move \[(\w+)")[1])
    ada.expect("^Totals")
    ada.send("review", "ping", "more", "say hm", *["more"] * 8)  # before the review is ready
    ada.expect("no more costly moves")
    heard = "\n".join(ada.heard)
    moves = re.findall(r"(?m)^Move (\d+)\.", heard)
    assert len(set(moves)) == len(moves) == 3 + int(re.search(r"`more` for (\d+)", heard)[1])
    assert ada.ask("review", r"^Move (\d+)")[1] == moves[0]


def test_a_team_table_names_the_partner_and_knows_seen_and_expert(serve):
    lobby = serve("--rule", "teams=true", "--robot", "greedy")
    ada = lobby.seat("Ada", 1)
    ada.expect(r"greedy\S* \(partner")
    ada.ask("seen", "You have not seen 44 cards")
    assert ada.ask("level expert", "robots to .*")[0] == ada.ask("level hard", "robots to .*")[0]


@pytest.mark.slow
def test_more_goes_on_with_the_list_of_moves_or_the_review_whichever_came_last(lobby):
    ada, ben = play_a_game(lobby, "Ada", "Ben", first=())
    ada.ask("review", "^Ada: ")
    for player in [ben, ada] * 24:  # Nobody captures, until Ada has a long list of captures.
        card = player.expect(r"^Your move \[(\w+)")[1]
        if player is ada and "type `more`" in ada.heard[-2]:
            break
        player.send(f"drop {card}")
    answers = "#13 |^Ada, continued|no more costly"
    assert ada.ask("more", answers)[0] == "#13 "
    ada.send("look", "review", "ping")
    ada.expect("^Ada: ")
    assert ada.ask("more", "  #|^Ada, continued|no more")[0] in ("Ada, continued", "no more")
