import resource

from tests.support import SAMPLES, cardcli, rows
from tests.support.matches import small_league


def test_report_on_several_records():
    for seed in "ab":
        cardcli("match", small_league(2), "--seed", seed, "--record", f"{seed}.jsonl")
    table = rows("report", "a.jsonl", "b.jsonl", "--show", "scores")
    assert [(row["game"], row["deal"]) for row in table] == [(n + 1, n // 6 + 1) for n in range(12)]
    assert "Counted once: 6 games" in cardcli("report", "a.jsonl", "a.jsonl").stderr
    assert "by itself" in cardcli("report", "a.jsonl", SAMPLES / "schtoss-v1.jsonl", code=2).stderr


def test_hundreds_of_records_need_few_open_files():
    def few_files():
        resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))

    assert len(rows("report", *[SAMPLES / "koltsina-v1.jsonl"] * 300, preexec_fn=few_files)) == 16
