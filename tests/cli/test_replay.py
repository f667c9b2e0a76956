import pytest

from tests.support import SAMPLES, cardcli, record_lines


@pytest.mark.parametrize("sample", ["koltsina-v1", "schtoss-v1"])
def test_golden_playthroughs(sample):
    """To regenerate one, run these two commands into tests/samples."""
    cardcli("match", SAMPLES / f"{sample}.yaml", "--record", "again.jsonl")
    again = [
        {k: v for k, v in game.items() if k != "causes"} for game in record_lines("again.jsonl")
    ]
    assert again[1:] == record_lines(SAMPLES / f"{sample}.jsonl")[1:]
    story = cardcli("replay", "again.jsonl", "--game", 1).stdout
    assert story == (SAMPLES / f"{sample}.txt").read_text(encoding="utf-8")
