"""What is set around cardcli does not change its results, and cardcli leaves it as it was."""

import logging
import os
import stat
import warnings
from pathlib import Path

import pexpect
import pytest

from cardcli.api import run_match
from cardcli.system.terminal import quoted_for_cmd
from tests.support import cardcli, in_terminal, match_file, started, state_of, until, write


def test_a_plot_is_the_same_whatever_the_user_has_set_for_matplotlib():
    list(run_match(match_file(["greedy", "random"]), record="r.jsonl", jobs=1))
    plain = cardcli("report", "r.jsonl", "--plot", "plain.svg")
    write("matplotlibrc", "text.usetex: True\nfont.size: 40\nsavefig.bbox: tight\nno.such: 1\n")
    other = cardcli("report", "r.jsonl", "--plot", "other.svg", env={"MPLBACKEND": "nowhere"})
    assert Path("other.svg").read_bytes() == Path("plain.svg").read_bytes()
    assert other.stderr.replace("other", "plain") == plain.stderr


@pytest.mark.parametrize("closed", [[2], [0], [0, 2]])
def test_a_match_needs_no_stdin_or_stderr(closed):
    write("ada.py", "choose = lambda view, rng: print('thinking') or view.moves[0]")
    words = "match", match_file(["ada.py", "greedy"]), "--format", "csv"
    done = cardcli(*words, preexec_fn=lambda: list(map(os.close, closed)))
    assert done.stdout == cardcli(*words).stdout


def test_a_cluster_leaves_the_callers_loggers_and_warnings():
    import distributed  # noqa: F401  (importing it sets levels of its own)

    loggers = [logging.getLogger(name) for name in ("asyncio", "tornado", "distributed")]
    before = [logger.level for logger in loggers]
    list(run_match(match_file(["greedy", "random"]), cluster="local", jobs=1))
    assert [logger.level for logger in loggers] == before
    assert "distributed" not in [getattr(each[3], "pattern", "") for each in warnings.filters]


def test_a_missing_import_names_pythonpath_which_then_works(monkeypatch):
    write("kit/coursekit.py", "pick = lambda view, rng: view.moves[-1]")
    write("bots/mine.py", "from coursekit import pick as choose")
    monkeypatch.syspath_prepend("kit")
    with pytest.raises(ValueError, match="PYTHONPATH"):
        list(run_match(file := match_file(["bots/mine.py", "greedy"])))
    monkeypatch.setenv("PYTHONPATH", os.path.abspath("kit"))
    assert len(list(run_match(file, strict=True))) == 8


@pytest.mark.parametrize(
    ("data", "folder"), [("", "me/.local/share"), ("near", "me/.local/share"), ("{}/far", "far")]
)
def test_the_data_folder_follows_the_xdg_specification(data, folder, tmp_path):
    env = {"CARDCLI_HOME": "", "HOME": str(tmp_path / "me"), "XDG_DATA_HOME": data.format(tmp_path)}
    with in_terminal("play", "koltsina", "--level", "easy", env=env) as screen:
        screen.expect("Your move")
    (saved,) = Path().rglob("*.jsonl")
    assert saved.parent == Path(folder, "cardcli", "unfinished")
    assert stat.S_IMODE(Path(folder).stat().st_mode) == 0o700


def ends_with(screen, prompt, key):
    with screen:
        screen.expect(prompt)
        # Python's line editor misses a Ctrl-C in the instant between its prompt and its wait.
        until(lambda: state_of(screen.pid) == "S")
        screen.sendcontrol(key)
        screen.expect(pexpect.EOF)
    assert "Traceback" not in screen.before
    return screen.exitstatus


@pytest.mark.parametrize(
    ("words", "prompt"),
    [
        ("", r"like\? \[\w+\] "),
        ("play koltsina", r"Your move.*: "),
        ("play schtoss --move-time 30", r"\]: |\? $|: $"),
        ("serve --port 0 --password", "Password: "),
    ],
)
def test_ctrl_c_at_a_prompt_gives_130(words, prompt):
    assert ends_with(in_terminal(*words.split()), prompt, "c") == 130


def test_the_prompts_of_join():
    with started("serve", "--port", 0, env=os.environ | {"CARDCLI_PASSWORD": "word"}) as server:
        try:
            address = next(word for word in server.stderr.readline().split() if "0.1:" in word)
            words = "join", address.rstrip(".,;"), "--name", "Ada"
            codes = [ends_with(in_terminal(*words), "Password: ", key) for key in "cd"]
        finally:
            server.terminate()
    assert codes == [130, 2]


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        (r"C:\bots\a.py", r"C:\bots\a.py"),
        ("R&D^2", '"R&D^2"'),
        ("%HOME%", '""%"HOME"%""'),
        ("my bots\\", '"my bots\\\\"'),
        ('a"b', '"a""b"'),
    ],
)
def test_a_word_is_quoted_for_windows(word, quoted):
    assert quoted_for_cmd(word) == quoted
