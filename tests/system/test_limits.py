import os

import pytest

from tests.support import cardcli, match_file, slow, write


@pytest.mark.parametrize("closed", [slow([2]), slow([0]), [0, 2]])
def test_a_match_needs_no_stdin_or_stderr(closed):
    write("ada.py", "choose = lambda view, rng: print('thinking') or view.moves[0]")
    words = "match", match_file(["ada.py", "greedy"]), "--format", "csv"
    done = cardcli(*words, preexec_fn=lambda: list(map(os.close, closed)))
    assert done.stdout == cardcli(*words).stdout
