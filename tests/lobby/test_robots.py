from pathlib import Path

from tests.support import PATIENCE, ROOT, cardcli, write


def test_a_tables_file_and_a_thinking_robot_that_holds_nobody_up(serve):
    write(
        "slow.py",
        "import os, time\ndef choose(view, rng):\n    while not os.path.exists('go'): time.sleep(0.01)\n",
    )
    deck = ROOT / "seeds/koltsina.deck"
    write(
        "t.yaml",
        f"tables:\n- {{game: koltsina, robot: slow.py}}\n- {{Game: Koltsina, name: Cafe, deck: {deck}, rules: {{teams: yes}}}}\n",
    )
    lobby = serve("--tables", "t.yaml", "--move-time", PATIENCE)
    ada = lobby.seat("Ada", 1)
    ada.move()
    ben = lobby.seat("Ben", 2)
    assert any("Cafe, Koltsina, 4 seats, teams=true" in line for line in ben.heard)
    ben.ask("drop 7H", "Ben dropped 7H")
    ada.ask("say still here", "<Ada> still here")
    Path("go").touch()
    ada.expect(r"slow forfeited \(illegal\)")
    ada.expect("^Your move")
    write("t.yaml", "tables:\n- {game: koltsina, seets: 4}\n")
    assert "t.yaml:2: unknown key `seets`" in cardcli("serve", "--tables", "t.yaml", code=2).stderr


def test_a_robot_has_the_tables_time_for_a_move(serve):
    write(
        "says.py",
        "import cardcli\ndef choose(view, rng):\n    open('limit', 'w').write(str(cardcli.move_time()))\n    return view.moves[0]\n",
    )
    ada = serve("--robot", "says.py", "--move-time", "12s").seat("Ada", 2)
    ada.move()
    ada.expect("^says (took|dropped)")
    assert Path("limit").read_text() == "12.0"
