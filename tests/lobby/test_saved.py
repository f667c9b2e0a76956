import shutil
from pathlib import Path

from tests.support import SAMPLES, cardcli, in_terminal, record_lines, rows
from tests.support.lobby import joining, saved_tokens


def test_join_keeps_a_finished_game_and_never_gets_the_seed(lobby):
    screen = in_terminal("join", lobby.port, "--name", "Ada", env={"NO_COLOR": "1"})
    screen.delaybeforesend = None
    screen.expect("Schtoss")
    screen.send("join 2\nyes\n")
    while screen.expect([r"Your move \[(\w+)", "The game is kept"]) == 0:
        screen.sendline(f"drop {screen.match[1]}")
    screen.close()
    screen = in_terminal("join", lobby.port)  # which is sent the game again
    screen.expect("Press Enter when")
    screen.sendline("review")
    screen.expect("Ada: ")
    screen.sendline("quit")
    screen.expect("Goodbye")
    (kept,) = Path("home/games").glob("*")
    header, game = record_lines("games/table-2.jsonl")
    assert header["seed"] not in kept.read_text()
    assert "top-secret" not in kept.read_text()
    assert record_lines(kept)[1]["moves"] == game["moves"]
    assert "1 game verified" in cardcli("replay", kept, "--verify").stdout
    assert [(row["games"], row["wins"]) for row in rows("stats")] == [(1, 0)]
    practice = in_terminal("practice")
    practice.expect("Your move")
    practice.close()


def test_a_saved_token_of_version_1_is_tried_and_a_stale_one_is_dropped(lobby):
    shutil.copytree(SAMPLES / "home-v1/tokens", "home/tokens")
    (saved,) = saved_tokens()
    saved.write_text(saved.read_text().replace("7452", str(lobby.port)))
    screen = joining(lobby.port, "--name", "Ada")
    screen.expect("no longer held")
    screen.expect("Welcome, Ada")
    assert not saved.exists()
    screen.close()
