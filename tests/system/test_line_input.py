import shlex

import pexpect
import pytest

from tests.support import CARDCLI, Terminal, in_terminal
from tests.support.terminal import DECK, GREEDY, HAND, ends_with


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


def test_line_editing_without_colour():
    screen = in_terminal("play", "koltsina", *DECK, *GREEDY, env={"NO_COLOR": "1"})
    screen.expect(HAND)
    assert "\x1b[31m" not in screen.before
    screen.sendline(" 3 4\x017")  # Ctrl-A goes to the start of the line
    screen.expect("You took 3♣ 4♦ with 7♥")
    screen.expect(HAND)
    screen.wait_for_a_key()
    screen.sendintr()
    screen.expect(pexpect.EOF)
    assert screen.wait() == 130


def test_ctrl_z_and_fg_bring_the_prompt_back():
    shell = Terminal(["bash", "--norc"], {"PS1": "shell> "})
    shell.sendline(shlex.join(map(str, [*CARDCLI, "play", "koltsina", *DECK, *GREEDY])))
    shell.expect(HAND)
    shell.send(" 3 4")
    shell.expect("3 4")
    shell.wait_for_a_key()
    shell.sendcontrol("z")
    shell.expect("Stopped.*shell> ")
    shell.sendline("fg")
    shell.expect(HAND + " 3 4")
    shell.sendline("\x017")
    shell.expect("You took")
    shell.close()
