import pytest

from tests.support import cardcli, match_file, on_linux, program, record_lines, write
from tests.support.bots import SOUND

pytestmark = on_linux


def test_games_are_neither_reused_nor_resumed_under_other_restrictions():
    write("bot.py", SOUND)
    file = match_file(["bot.py", "greedy"])
    cardcli("match", file, "--record", "outside.jsonl", "--memory", "1GB")
    cardcli("match", file, "--record", "inside.jsonl", "--sandbox")
    said = cardcli("match", file, "--sandbox", "--reuse", "outside.jsonl").stderr
    assert "played outside the sandbox, with 1 GB of memory" in said
    assert "Reused 0 games" in said
    assert "Reused 4 games" in cardcli("match", file, "--sandbox", "--reuse", "inside.jsonl").stderr
    for options in [], ["--sandbox", "--memory", "2GB"]:
        done = cardcli("match", file, "--record", "inside.jsonl", "--resume", *options, code=2)
        assert "its bots played in the sandbox, with 1 GB of memory, and would now" in done.stderr


def test_resuming_without_the_records_sandbox_starts_no_bot():
    write("bot.py", f"print('it ran')\n{SOUND}")
    words = "match", match_file(["bot.py", "greedy"]), "--record", "r.jsonl"
    assert "it ran" in cardcli(*words, "--sandbox").stderr
    assert "it ran" not in cardcli(*words, "--resume", code=2).stderr


@pytest.mark.parametrize("size", ["512", "0MB", "-1GB", "2TB", "lots", "9999999GB"])
def test_a_bad_size(size):
    said = cardcli("match", match_file(["random", "greedy"], memory=size), code=2).stderr
    assert "write 512MB or 2GB" in said


@pytest.mark.parametrize("as_program", [False, True])
def test_memory_is_limited_without_the_sandbox_too(as_program):
    write("big.py", "choose = lambda view, rng: bytes(300 << 20) and view.moves[0]")
    entry = program("big", "bytes(300 << 20); answer()") if as_program else "big.py"
    cardcli("match", match_file([entry, "greedy"], games=1, memory="200 mb"), "--record", "r.jsonl")
    header, game = record_lines("r.jsonl")
    assert (header["memory"], "sandbox" in header) == (200 << 20, False)
    verb = "may have reached" if as_program else "went over"
    assert game["causes"][0].endswith(f"; it {verb} the memory limit of 200 MB")
    cardcli("match", "match.yaml", "--memory", "0.5GB", "--strict")
