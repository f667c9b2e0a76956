import time

from tests.support import write


def test_t5_t6_observers_chat_and_nobody_moves_out_of_turn(lobby):
    ada, ben, eve = lobby.seat("Ada", 2), lobby.seat("Ben", 2), lobby.seat("Eve", 2, "no")
    elsewhere = lobby.seat("Zed", 1)
    eve.ask("#1", "not your move")
    ben.ask("#1", "not your move")
    eve.send("say hi\x1b[2J\x07  there\rYour move\u202e")
    for visitor in ada, ben, eve:
        assert visitor.expect("^<Eve>.*")[0] == "<Eve> hi?[2J? there Your move?"
    elsewhere.ask("who", "playing: Zed")
    assert not any("Eve>" in line for line in elsewhere.heard)


def test_reconnecting_brings_no_new_chat_allowance(lobby):
    ada = lobby.seat("Ada", 2)
    began = time.monotonic()
    for number in range(20):
        lobby.connect(f"Rude{number}", "join 2", "no", *["say spam"] * 15, "quit").expect("Goodbye")
    ada.ask("say still here", "<Ada> still here")
    assert sum("spam" in line for line in ada.heard) <= 26 + 2 * (time.monotonic() - began)


def test_a_crowd_that_leaves_is_told_in_a_few_lines(lobby):
    eve = lobby.seat("Eve", 2, "no")
    began = time.monotonic()
    crowd = [lobby.connect(f"g{number}", "join 2", "yes") for number in range(200)]
    for visitor in crowd:
        visitor.expect("for each move")
    last = lobby.seat("Last", 2)
    for visitor in crowd:
        visitor.close()
    last.expect("Game 1: Last, greedy.")
    eve.expect("Game 1: Last, greedy.")
    allowed = 110 + 10 * (time.monotonic() - began)  # the table's allowance grows with time
    assert sum(line.startswith(("g", "Game")) for line in eve.heard) < allowed


def test_chat_past_its_limit_is_not_passed_on(lobby):
    chatter = lobby.seat("Chatter", 2, "no")
    began = time.monotonic()
    chatter.send(*["say spam"] * 60, "who")
    chatter.expect("watching: Chatter")
    allowed = 24 + 2 * (time.monotonic() - began)  # the allowance grows with time
    assert sum("<Chatter>" in line for line in chatter.heard) <= allowed


def test_t4_a_guest_who_moves_up_is_told_the_new_place(serve):
    lobby = serve("--tables", write("t.yaml", "- {game: koltsina, robot: greedy}"))
    *_, cy, di = (lobby.seat(name, 1) for name in ("Ada", "Ben", "Cy", "Di"))
    di.so_far()
    assert sum("in the queue" in line for line in di.heard) == 1
    cy.ask("quit", "Goodbye")
    di.expect("number 1 in the queue")


def test_t13_guests_talk_at_the_entrance_and_hear_who_arrives(lobby):
    player, waiting = lobby.seat("Ada", 2), lobby.seat("Ben", 1)
    waiting.ask("wait", "The table waits")
    asked = lobby.connect("Cy", "join 3")
    asked.expect("sit and play")
    new = lobby.connect("Di", "say hi\x07")
    new.expect("`say TEXT` talks to Ben, Cy.")
    for visitor in waiting, asked:
        visitor.expect("^Di has arrived.$")
        visitor.expect(r"^<Di> hi\?$")
    waiting.send("say come to 1")
    new.expect("<Ben> come to 1")
    asked.ask("say soon", "<Cy> soon")
    asked.ask("no", "You are watching table 3")
    player.ask("say private", "<Ada>")
    assert "Di" not in player.so_far()
    assert "private" not in new.so_far()
    assert "arrived" not in new.so_far()


def test_a_crowd_at_the_entrance_is_heard_in_a_few_lines(lobby):
    eve = lobby.connect("Eve")
    eve.expect("Schtoss")
    began = time.monotonic()
    crowd = [lobby.connect(f"g{number}", "say spam") for number in range(200)]
    for visitor in crowd:
        visitor.so_far()
    heard = eve.so_far()
    seconds = time.monotonic() - began  # the allowances grow with time
    assert 25 <= heard.count("spam") <= 26 + 2 * seconds
    assert 30 <= heard.count("arrived") <= 34 + 10 * seconds
