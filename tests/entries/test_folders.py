import json
from pathlib import Path

import pytest

from cardcli.entries.spec import parse_player
from cardcli.errors import BadInput
from tests.support import cardcli, match_file, write
from tests.support.bots import TAKES_PARAMS
from tests.support.course import hand_in_files, unpacked
from tests.support.games import KOLTSINA
from tests.support.matches import player_names


def test_each_folder_is_an_entry_broken_or_not():
    hand_in_files(
        "ada/bot.py", "ada/old.py", "ben/src/mine.py", "cyd/a.py", "cyd/b.py", "twin/bot.py"
    )
    hand_in_files("twin/README.md", "fay.py")
    write("class/ben/model.py", f'"""\ndef choose(): pass\n"""\nx = {"1 + " * 900}1')
    write("class/dan/notes.txt", "sorry")
    write("class/eve/bot.yaml", "command: ./missing")
    done = cardcli("check", match_file(["class/*/"]), "--games", 1, "--format", "json", code=3)
    table = json.loads(done.stdout)
    assert [(row["player"], row["result"], row["same_as"]) for row in table] == [
        ("ada", "ok", None),
        ("ben", "ok", "ada"),
        ("cyd", "loads", None),
        ("dan", "loads", None),
        ("eve", "loads", None),
        ("twin", "ok", "ada"),
    ]
    assert "several bots (a.py, b.py)" in table[2]["detail"]
    assert 0 < table[0]["mean_ms"] <= table[0]["longest_ms"]
    assert "passes over class/fay.py" in done.stderr
    assert "--skip-broken" in cardcli("match", "match.yaml", code=2).stderr
    assert player_names("--skip-broken") == ["ada", "ben", "twin"]


@pytest.mark.parametrize(
    ("files", "bot", "start", "warning"),
    [
        (
            "hw/bot.py hw/old.py report.pdf",
            "hw/bot.py",
            "hw",
            "though hw/old.py defines `choose` too",
        ),
        ("a/b/mine.py a/b/bot.yml __MACOSX/a/x.py", "a/b/mine.py", "a/b", ""),
        ("mine.py env/pyvenv.cfg env/lib/bot.py node_modules/x/bot.yaml", "mine.py", "", ""),
        ("p/bot.py p/pyvenv.cfg p/lib/site-packages/x.py", "p/bot.py", "p", ""),
        (
            "bot/bot.py bot/bot.yml old/bot.py",
            "bot/bot.py",
            "bot",
            "old/bot.py defines `choose` too",
        ),
        ("src/bot.py data/weights.txt", "src/bot.py", "", ""),
        ("mine.py old/bot.yaml", "mine.py", "", "old/bot.yaml is passed over"),
    ],
)
def test_the_bot_is_found_however_it_was_packed(files, bot, start, warning, capsys, tmp_path):
    for name in files.split():
        write(f"ada/{name}", "params: {keen: 1}" if name.endswith("ml") else TAKES_PARAMS)
    entry = parse_player("ada/", KOLTSINA(), tmp_path)
    assert (Path(entry.path), Path(entry.folder)) == (
        tmp_path / "ada" / bot,
        tmp_path / "ada" / start,
    )
    assert entry.params == ({"keen": 1} if "bot.yml" in files else {})
    said = capsys.readouterr().err
    assert warning in said if warning else not said


@pytest.mark.parametrize(
    ("config", "is_told"),
    [
        ("strategy: bot.py", True),
        ("command: node bot.js", True),
        ("strategy: mine.py", False),
        ("command: python3 serve.py", False),
    ],
)
def test_a_starters_config_does_not_hide_the_students_work(config, is_told, capsys, tmp_path):
    hand_in_files("ada/bot.py", "ada/mine.py")
    write("class/ada/bot.yaml", config)
    parse_player("class/ada/", KOLTSINA(), tmp_path)
    assert ("mine.py defines `choose` too" in capsys.readouterr().err) == is_told


@pytest.mark.parametrize(
    ("files", "lack"),
    [
        ("hw/bot.ipynb hw/plot.py", "no bot: hw/bot.ipynb is a notebook"),
        ("bot.py.txt", "no bot: bot.py.txt has a second suffix"),
        ("bot.yaml bot.ipynb", "no bot: bot.ipynb is a notebook"),
        ("bot.yaml mine.py", "no bot: its bot.yaml names bot.py, which is not there; name mine.py"),
        ("Bot.java", "no bot: Bot.java needs a bot.yaml"),
        ("plot.py", "no bot: plot.py does not define `choose`"),
        ("mine.py yours.py", "several bots (mine.py, yours.py)"),
    ],
)
def test_unpack_and_a_match_give_the_same_reason_for_no_bot(files, lack):
    texts = {"bot.yaml": "strategy: bot.py", "mine.py": TAKES_PARAMS, "yours.py": TAKES_PARAMS}
    export = {f"ada_1_assignsubmission_file/{name}": texts.get(name, "") for name in files.split()}
    note = unpacked(export)["ada_1"]["note"]
    assert note.startswith(f"it has {lack}")
    with pytest.raises(BadInput) as error:
        parse_player("class/ada_1/", KOLTSINA())
    assert str(error.value).endswith(note.removeprefix("it"))
