import json
from pathlib import Path

import pytest

from cardcli.cards import PACK, spell
from cardcli.errors import BadInput, Problems
from cardcli.match.from_file import broken_entries, from_file
from tests.support import cardcli, match_file, rows, write

HEAD = "game: koltsina\nplayers: [greedy, random]\n"
CLEAN = "game: koltsina\ngames: 100\nseed: 7\nplayers:\n  - {name: Ελένη, strategy: greedy}\n  - random\n"
BOMB = "a: &a [x, x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"{new}: &{new} [{', '.join([f'*{old}'] * 10)}]\n"
    for old, new in zip("abcdefg", "bcdefgh", strict=True)
)
BOT = "def choose(view, rng, **params):\n    return view.moves[0]\n"


def read(text):
    Path("m.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
    match, _ = from_file("m.yaml", {})
    Problems(broken_entries(match)).check()
    match.check_size()
    return match


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-le"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("game: koltsina", "Game: Koltsina"),
        CLEAN.replace("100", '"100"').replace("7", "'7'"),
        CLEAN.replace("  -", "\xa0\xa0-"),
        b"# caf\xe9\n" + CLEAN.encode(),
        f"---\n{CLEAN}name:\n...\n",
    ],
)
def test_however_it_was_saved(saved):
    match = read(saved)
    assert (match.header().line(), match.games) == (read(CLEAN).header().line(), 100)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "m.yaml:1: the file is empty"),
        (
            "game: koltsina\nplayer: [greedy]\n",
            "m.yaml:2: unknown key `player`; did you mean `players`",
        ),
        (HEAD + "games: 1\ngames: 2\n", "m.yaml:4: `games` is given twice"),
        (HEAD + "games: 1\nGames: 2\n", "m.yaml:4: `games` is given twice"),
        (HEAD + "games: many\n", "m.yaml:3: `games` must be a whole number"),
        (HEAD + "games: [1]\n", "m.yaml:3: `games` must be a single value"),
        (HEAD + "games: 1000000001\n", "m.yaml:3: .*1,000,000,000"),
        (HEAD + "seats: 5\n", "m.yaml:3: Koltsina is for 2 or 4"),
        (HEAD + "seats: 2\nrules: {teams: yes}\n", "m.yaml:3: teams need 4 seats"),
        (HEAD + "move_time: soon\n", "m.yaml:3: .*500ms"),
        (HEAD + "rules:\n  team: true\n", "m.yaml:4: .*did you mean `teams`"),
        (HEAD + "schedule: swiss\n", "m.yaml:3: .*round-robin, gauntlet, shuffle"),
        (HEAD + "croupier: house\n", "m.yaml:3: koltsina has no croupier"),
        (HEAD + "seed: !!python/object/apply:os.getpid []\n", "m.yaml:3: the tag"),
        (HEAD + "seed: &a [*a]\n", "m.yaml:3: no &a"),
        (HEAD + "---\n" + HEAD, "m.yaml:4: a second document"),
        ("game: koltsina\nplayers:\n\t- greedy\n", "m.yaml:3: .*tab"),
        ("game: koltsina\nplayers: [greedy\nseed: 1\n", "m.yaml:2: this is not valid YAML"),
        ("game: koltsina\nplayers: greedy\n", "m.yaml:2: `players` must be a list"),
        ("game: koltsina\nplayers: [gredy]\n", "m.yaml:2: .*did you mean `greedy`"),
        ("game: koltsina\nplayers: ['*/bot.py']\n", "m.yaml:2: no file matches"),
        ('game: koltsina\nplayers: [{name: "a\\e", strategy: greedy}]\n', "control character"),
        (
            "game: koltsina\nplayers: [{name: caf\xe9, strategy: greedy}]\n".encode("latin-1"),
            "2: .*UTF-8",
        ),
        ("game: koltsina\nplayers: [cmd:no-such-program]\n", "m.yaml:2: .*was not found"),
        ("game: schtoss\nplayers: [house]\n", "can only be the croupier"),
        ("game: schtoss\nplayers: [flat]\nrules: {rounds: 10001}\n", "m.yaml:3: .*10,000"),
        (
            "game: schtoss\nplayers: [flat]\nrules: {bank: 1000000000000001}\n",
            "1,000,000,000,000,000",
        ),
        ("game: koltsina\nplayers:\n- expert: effort=2\n", "^m.yaml:3: .*`expert:effort=2`"),
        (HEAD + 'deck: "~a\\0"', "m.yaml:3: .*NUL"),
        (HEAD + r'deck: "C:\Users\a.deck"', "m.yaml:3: .*single quotes"),
        (HEAD + r'deck: "bots\a.deck"', "m.yaml:3: .*single quotes"),
        pytest.param(f"a: &a {'x' * 100_000}\nb: [{'*a, ' * 50}]", "m.yaml:2: .*4 MB", id="long"),
        ("- greedy\n", "m.yaml:1: the file must be `key: value` pairs"),
        pytest.param(HEAD + "#" * 2**20, "limit of 1 MB", id="large"),
        pytest.param(HEAD + "seed: " + "[" * 50_000, "m.yaml:3: nested more than 20", id="deep"),
        pytest.param(BOMB, "100,000 values", id="aliases"),
        pytest.param(f"game: koltsina\nplayers: {['random'] * 257}", "256", id="players"),
        pytest.param(
            f"game: koltsina\nseats: 4\nplayers: {['random'] * 40}", "50,000.*shuffle", id="tables"
        ),
    ],
)
def test_mistakes(text, complaint):
    with pytest.raises(BadInput, match=complaint):
        read(text)


def test_names_stay_as_typed_and_params_follow_yaml_1_2():
    match = read("""
game: koltsina
seed: 010
players:
  - &first {name: no, strategy: greedy, params: {a: no, b: 1e-3, c: 010, d: "7", e: [true, ~], f: 1:30}}
  - {<<: *first, name: 007}
  - {name: null, strategy: greedy}
""")
    assert [entry.name for entry in match.entries] == ["no", "007", "null"]
    assert match.entries[1].params == {
        "a": "no",
        "b": 0.001,
        "c": 10,
        "d": "7",
        "e": [True, None],
        "f": "1:30",
    }
    assert match.seed == "010"


def test_json_with_an_emoji_is_a_match_file():
    names = ["Ada 😀", r"\ud83d\ude00"]
    players = [{"name": name, "strategy": "greedy"} for name in names]
    match = read(json.dumps({"game": "koltsina", "players": players}))
    assert [entry.name for entry in match.entries] == names


def test_default_names_and_patterns():
    for path in ["class/ben/bot.py", "class/ada/bot.py", "solo.py"]:
        write(path, BOT)
    match = read(
        "game: koltsina\nseats: 3\nplayers:\n- class/*/bot.py\n- solo.py\n- solo.py\n- solo.py:n=3,bold=true\n- greedy\n"
    )
    names = ["ada", "ben", "solo", "solo-2", "solo:n=3,bold=true", "greedy", "greedy-2"]
    assert [entry.name for entry in match.everyone] == names
    assert match.entries[4].params == {"n": 3, "bold": True}


def test_every_broken_entry_is_reported_and_can_be_skipped():
    write("syntax.py", "x = 1\ndef choose(:\n")
    write("empty.py", "x = 1\n")
    write("raises.py", "\n".join(["x = 1", "y = 2", "import nowhere"]))
    write("dies.py", "import os\nos._exit(7)\n")
    write("fine.py", "def choose(view, rng, samples=1):\n    return view.moves[0]\n")
    players = [
        "syntax.py",
        "empty.py",
        "raises.py",
        "dies.py",
        "gone.py",
        "fine.py:sample=2",
        "fine.py",
        "greedy",
    ]
    write("m.yaml", "game: koltsina\ngames: 2\nplayers:\n" + "".join(f"- {p}\n" for p in players))
    done = cardcli("match", "m.yaml", "--record", "r.jsonl", code=2)
    for complaint in [
        "m.yaml:4: syntax.py:2: syntax error",
        "empty.py:1: there is no `choose`",
        "raises.py:3: ModuleNotFoundError",
        "m.yaml:7: dies cannot start: it exited with code 7",
        "m.yaml:8: gone.py: there is no such file",
        "did you mean `samples`?",
    ]:
        assert complaint in done.stderr
    assert (done.stdout, Path("r.jsonl").exists()) == ("", False)
    assert {row["player"] for row in rows("match", "m.yaml", "--skip-broken")} == {"fine", "greedy"}


def test_a_missing_file_says_how_to_get_one():
    assert "cardcli new" in cardcli("match", "matches/league.yaml", code=2).stderr


def test_a_deck_stands_in_for_shuffles():
    text = (
        f"# two packs\r\n{spell(PACK).lower()} # first\r\n\r\n{', '.join(map(str, PACK[::-1]))}\r\n"
    )
    Path("two.deck").write_bytes(text.encode("utf-16"))
    match = read(HEAD + "deck: two.deck\n")
    assert (match.games, match.pack(1, 0), match.pack(2, 0)) == (4, PACK, PACK[::-1])
    with pytest.raises(BadInput, match=r"m\.yaml:4: the deck's 2 packs can deal 4 games, not 5"):
        read(HEAD + "deck: two.deck\ngames: 5\n")
    write("four.deck", "\n".join(spell(PACK[n:] + PACK[:n]) for n in range(4)))
    match = read("game: schtoss\nplayers: [flat]\nrules: {rounds: 2}\ndeck: four.deck\n")
    assert (match.games, match.pack(2, 1)[0]) == (2, PACK[3])


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        (spell(PACK).replace("KC", "AS"), "bad.deck:2: AS is there twice; KC is missing"),
        (spell(PACK[1:]), "bad.deck:2: .* has 51; add AS"),
        (spell(PACK).replace("KC", "KX"), "bad.deck:2: `KX` is not a card"),
        ("", "no pack"),
    ],
)
def test_a_bad_deck(line, complaint):
    write("bad.deck", f"# a comment\n{line}\n")
    with pytest.raises(BadInput, match=complaint):
        read(HEAD + "deck: bad.deck\n")


def test_an_option_overrides_the_file_and_stdin_is_a_file():
    match_file(["greedy", "random"], seed=7, rules={"scoring_suit": "clubs", "must_capture": True})
    expected = rows("match", "match.yaml")
    other = "game: koltsina\nseed: 8\nrules: {must_capture: true}\nplayers: [greedy, random]"
    words = ["--seed", 7, "--games", 4, "--rule", "scoring_suit=clubs"]
    assert rows("match", "-", *words, stdin=other) == expected
