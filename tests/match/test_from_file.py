import pytest

from cardcli.errors import BadInput
from tests.support.matches import HEAD, read_match

BOMB = "a: &a [x, x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"{new}: &{new} [{', '.join([f'*{old}'] * 10)}]\n"
    for old, new in zip("abcdefg", "bcdefgh", strict=True)
)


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
        read_match(text)
