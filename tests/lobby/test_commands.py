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
