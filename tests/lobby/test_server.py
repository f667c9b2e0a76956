import signal

from tests.support import ENV, PATIENCE, cardcli, rows
from tests.support.lobby import TOKEN


def test_games_follow_one_another_and_ctrl_c_tells_everyone(lobby):
    ada = lobby.seat("Ada", 2)
    for _ in range(24):
        ada.move()
    ada.expect("Game 2: greedy, Ada.")
    ada.expect("^Your move")
    lobby.process.send_signal(signal.SIGINT)
    ada.expect("the server is closing")
    lobby.process.wait(PATIENCE)
    assert len(rows("report", "games/table-2.jsonl")) == 2


def test_names_are_unique_and_cannot_pass_for_anything_else(lobby):
    lobby.connect("Ada").expect("Welcome")
    other = lobby.connect()
    for name in "ADA", "Αdа", "greedy", "house", "Your":
        other.ask(name, "taken")
    for name in "Your move", "<Ada>", "a\x1bb", "", "x" * 21:
        other.ask(name, "one word")
    other.ask("Ελένη", "Welcome, Ελένη")


def test_a_password(serve, monkeypatch):
    monkeypatch.setitem(ENV, "CARDCLI_PASSWORD", "σεζάμι")
    lobby = serve()
    stranger = lobby.connect("Eve", "guess", "tables")
    stranger.expect("wrong password")
    assert not any("Koltsina" in line for line in stranger.heard)
    assert "Welcome, Ada" in cardcli("join", f"127.0.0.1:{lobby.port}", "--name", "Ada").stderr


def test_held_seats_count_towards_the_limit_and_can_be_taken_again(serve):
    lobby = serve(
        constants={"server.MOST_GUESTS": 30, "server.limits.allow_open_files": "lambda n: 5"}
    )
    guests = [lobby.seat(name, 1, first=TOKEN) for name in ("Ada", "Ben", "Cy")]
    guests[0].close()
    guests[1].expect("Ada lost")
    lobby.connect("Di").expect("the server is full, at 3")
    lobby.connect(f"rejoin {guests[0].token}").expect("Welcome back")


def test_a_token_does_not_stand_in_for_the_password(serve, monkeypatch):
    monkeypatch.setitem(ENV, "CARDCLI_PASSWORD", "word")
    lobby = serve()
    ada = lobby.seat("Ada", 2, first=["word", "token"])
    lobby.connect(f"rejoin {ada.token}", "guess").expect("wrong password")
    lobby.connect(f"rejoin {ada.token}", "word").expect("Welcome back")
