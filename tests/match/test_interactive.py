import signal
from pathlib import Path

from tests.support import cardcli, match_file, started, until
from tests.support.faults import bad_strategy


def test_breakpoint_works_under_debug():
    match_file([bad_strategy("breakpoint()"), "greedy"])
    done = cardcli("match", "match.yaml", "--only", 1, "--debug", stdin="p view.stock + 1000\nc\n")
    assert "1040" in done.stderr
    assert len(done.stdout.splitlines()) == 2


def test_ctrl_c_under_debug_shows_where_a_bot_is_stuck():
    match_file([bad_strategy("while True: open('stuck', 'w').close(); time.sleep(1)"), "greedy"])
    with started("match", "match.yaml", "--only", 1, "--debug") as run:
        until(Path("stuck").exists)
        run.send_signal(signal.SIGINT)
        assert 'bad.py", line 4' in run.communicate()[1]
