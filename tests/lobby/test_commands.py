from tests.support import SHORT_LIMIT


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
