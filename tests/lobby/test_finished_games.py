from tests.support import write
from tests.support.lobby import play_a_game, recorded_games, schtoss_table


def test_a_hint_marks_only_that_persons_game_as_helped(lobby):
    ada, ben = (lobby.seat(name, 2, first=["terminal"]) for name in ("Ada", "Ben"))
    ada.expect("Game 1: Ada, Ben.")
    ada.expect("^Your move")
    ada.send("hint")
    for _ in range(24):
        ada.send("drop " + ada.expect(r"^Your move \[(\w+)")[1])
        ben.move()
    assert ['"helped"' in each.expect("^@game .*")[0] for each in (ada, ben)] == [True, False]


def test_a_kept_game_does_not_say_why_the_hosts_bot_failed(serve):
    write("crash.py", "def choose(view, rng):\n    raise KeyError\n")
    (ada,) = play_a_game(serve("--robot", "crash.py"), "Ada", first=["terminal"])
    line = ada.expect("^@game .*")[0]
    assert '"crash"]' in line
    assert "crash.py" not in line


def test_a_later_server_leaves_an_earlier_record_alone(tmp_path):
    (tmp_path / "games").mkdir()
    earlier = write("games/table-1.jsonl", "an earlier evening\n")
    with schtoss_table() as lobby:
        lobby.seat("Ada", 1).send("2 10", "cut 3")
        (game,) = recorded_games(tmp_path / "games/table-1-2.jsonl", 1)
    assert (game["scores"], earlier.read_text()) == ([-10, 10], "an earlier evening\n")
    # With the server's own seed, one table's record would give away every other table's cards.
    assert "top-secret" not in (tmp_path / "games/table-1-2.jsonl").read_text()
