import csv
import io
import json
import re
import resource
from pathlib import Path
from xml.etree import ElementTree

import pexpect
import pytest

from tests.support import ROOT, SAMPLES, cardcli, in_terminal, match_file, rows, write

NAMES = ["007", "1e5", "no", "Ελένη", "=1+1", "a|b*", 'Ada "L", jr']


def odd_names():
    return match_file([{"name": name, "strategy": "random"} for name in NAMES], games=2)


def table(*words):
    return cardcli("match", "match.yaml", *words).stdout


def test_the_columns():
    match_file(["greedy", "random"])
    shown = ["scores", "games", "standings", "head-to-head"]
    assert [table("--format", "csv", "--show", each).splitlines()[0] for each in shown] == [
        "game,deal,player_0,score_0,player_1,score_1,winner,fault",
        "game,deal,seat,side,player,score,result,fault,cards,suit_cards,good_two,good_ten,ranked",
        "rank,player,games,wins,draws,losses,forfeits,points,mean,mean_low,mean_high,elo,elo_low,elo_high",
        "player,opponent,games,margin,margin_low,margin_high",
    ]
    match_file(["flat"], game="schtoss")
    assert (
        table("--format", "csv")
        .splitlines()[0]
        .endswith("fault,role,bets,staked,purse,ranked,risk")
    )
    assert table("--format", "csv", "--show", "standings").splitlines()[0].endswith("mean_high")


def test_every_format_holds_the_same_rows_and_names_stay_text():
    games = rows("match", odd_names())
    assert {row["player"] for row in games} == set(NAMES)
    assert [json.loads(line) for line in table("--format", "jsonl").splitlines()] == games
    as_text = [
        ["" if v is None else str(v).replace("=1", "'=1") for v in row.values()] for row in games
    ]
    for form, delimiter in ("csv", ","), ("tsv", "\t"):
        text = table("--format", form, "--no-header")
        assert list(csv.reader(io.StringIO(text), delimiter=delimiter)) == as_text
        assert "\r" not in text
    assert '\tAda "L", jr\t' in text
    markdown = table("--format", "markdown")
    assert r"a\|b\*" in markdown
    assert re.search(r"\n\n\| +rank \|", markdown)
    assert table("--format", "csv", "--bom").startswith("\ufeffgame,")


def test_a_table_in_a_pipe_suits_awk_in_any_locale():
    done = cardcli("match", odd_names(), env={"LC_ALL": "C", "PYTHONUTF8": "0"})
    lines = [line.split() for line in done.stdout.splitlines()]
    assert {len(line) for line in lines} == {8}
    assert {line[2] for line in lines[1:]} == {name.replace(" ", "_") for name in NAMES}
    assert lines[1][-1] == "-"
    assert "rank" in done.stderr


def test_numbers_have_at_most_four_decimals():
    match_file(["greedy", "random", "random"], games=6)
    text = table("--format", "json", "--show", "standings")
    assert re.search(r"\.\d{4}", text)
    assert not re.search(r"\.\d{5}|NaN|Infinity", text)


def test_a_made_seed_repeats_the_run():
    write("match.yaml", "game: koltsina\nplayers: [random, random]\n")
    done = cardcli("match", "match.yaml")
    assert table("--seed", re.search(r"--seed (\w+)", done.stderr)[1]) == done.stdout


def test_a_terminal_gets_a_bar_the_last_rows_and_standings_that_fit():
    screen = in_terminal("match", ROOT / "matches/league.yaml", "--games", 40)
    screen.expect(pexpect.EOF)
    text = screen.before
    assert "240/240" in text
    assert "last 20 of 240" in text
    lines = text.rpartition("\x1b[?25h")[2].replace("\r", "").splitlines()
    assert [line.split()[0] for line in lines[2:22]] == list(map(str, range(221, 241)))
    assert max(map(len, lines)) <= 80
    assert "noise" in text


@pytest.mark.parametrize("kind", ["png", "svg"])
def test_plots(kind):
    pytest.importorskip("matplotlib")
    names = ["$1 and $2", "_Ελένη", r"$\nonsense{$"]
    match_file([{"name": name, "strategy": "random"} for name in names])
    cardcli("match", "match.yaml", "--record", "r.jsonl")
    cardcli("report", "r.jsonl", "--plot", f"p.{kind}")
    picture = Path(f"p.{kind}").read_bytes()
    if kind == "png":
        assert picture.startswith(b"\x89PNG")
    else:
        assert [picture.decode().count(f">{name}<") for name in names] == [3, 3, 3]


@pytest.mark.parametrize(
    ("package", "words", "extra"),
    [
        ("matplotlib", ["report", SAMPLES / "koltsina-v1.jsonl", "--plot", "p.png"], "plot"),
        ("distributed", ["match", SAMPLES / "koltsina-v1.yaml", "--cluster", "local"], "cluster"),
    ],
)
def test_a_missing_extra_gets_one_line(package, words, extra):
    write(f"hide/{package}.py", "raise ImportError")
    (line,) = cardcli(*words, env={"PYTHONPATH": "hide"}, code=2).stderr.splitlines()
    assert f'pip install ".[{extra}]"' in line
    assert "pipx" in line and "uv tool" in line


def test_a_formula_after_a_semicolon_is_guarded():
    match_file([{"name": "x;=1+1", "strategy": "random"}], games=1)
    assert ",x;'=1+1," in table("--format", "csv")


def test_a_piped_table_is_padded_alike_for_any_jobs():
    match_file([*["random"] * 10, {"name": "a-very-long-name-indeed", "strategy": "random"}])
    one = table("--jobs", 1, "--record", "r.jsonl")
    assert one == table("--jobs", 2) == cardcli("report", "r.jsonl").stdout


def test_any_name_gives_valid_svg_and_a_png_warns_of_boxes():
    match_file(
        [
            {"name": name, "strategy": "random"}
            for name in ("a\uffff<&", "\U0010fff0", "\U00013000𒀀𠀋")
        ]
    )
    Path("match.yaml").write_text(json.dumps(json.loads(Path("match.yaml").read_text("utf-8"))))
    table("--record", "r.jsonl")
    assert "boxes" not in cardcli("report", "r.jsonl", "--plot", "p.svg").stderr
    assert "a?<&" in "".join(ElementTree.parse("p.svg").getroot().itertext())
    assert "shows boxes" in cardcli("report", "r.jsonl", "--plot", "p.png").stderr


def test_hundreds_of_records_need_few_open_files():
    def few_files():
        resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))

    assert len(rows("report", *[SAMPLES / "koltsina-v1.jsonl"] * 300, preexec_fn=few_files)) == 16


def test_an_accent_depends_on_the_stream_that_it_goes_to():
    assert "plié" in cardcli("rules", "schtoss", env={"PYTHONIOENCODING": "cp437"}).stdout
