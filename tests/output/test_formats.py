import csv
import io
import json
import re

import pytest

from cardcli.output.formats import Style, TableWriter, write_table
from tests.support import SAMPLES, cardcli, made_once, match_file, rows
from tests.support.matches import match_output

NAMES = ["007", "1e5", "no", "Ελένη", "=1+1", "a|b*", 'Ada "L", jr']


def odd_names():
    return match_file([{"name": name, "strategy": "random"} for name in NAMES], games=2)


@made_once
def games():
    return rows("match", odd_names())


def test_json_and_jsonl_keep_names_as_text(games):
    assert {row["player"] for row in games} == set(NAMES)
    assert [json.loads(line) for line in match_output("--format", "jsonl").splitlines()] == games


@pytest.mark.parametrize(("form", "delimiter"), [("csv", ","), ("tsv", "\t")])
def test_csv_and_tsv_hold_the_same_rows_with_formulas_guarded(games, form, delimiter):
    def cell(value):
        return "" if value is None else str(value).replace("=1", "'=1")

    text = match_output("--format", form, "--no-header")
    expected = [list(map(cell, row.values())) for row in games]
    assert list(csv.reader(io.StringIO(text), delimiter=delimiter)) == expected
    assert "\r" not in text


def test_tsv_quotes_nothing(games):
    assert '\tAda "L", jr\t' in match_output("--format", "tsv")


def test_markdown_escapes_names_and_adds_the_standings(games):
    markdown = match_output("--format", "markdown")
    assert r"a\|b\*" in markdown
    assert re.search(r"\n\n\| +rank \|", markdown)


def test_a_byte_order_mark_comes_first(games):
    assert match_output("--format", "csv", "--bom").startswith("\ufeffgame,")


def test_a_table_in_a_pipe_suits_awk_in_any_locale():
    done = cardcli("match", odd_names(), env={"LC_ALL": "C", "PYTHONUTF8": "0"})
    lines = [line.split() for line in done.stdout.splitlines()]
    assert {len(line) for line in lines} == {8}
    assert {line[2] for line in lines[1:]} == {name.replace(" ", "_") for name in NAMES}
    assert lines[1][-1] == "-"
    assert "rank" in done.stderr


def test_numbers_have_at_most_four_decimals():
    match_file(["greedy", "random", "random"], games=6)
    text = match_output("--format", "json", "--show", "standings")
    assert re.search(r"\.\d{4}", text)
    assert not re.search(r"\.\d{5}|NaN|Infinity", text)


def test_a_formula_after_a_semicolon_is_guarded():
    match_file([{"name": "x;=1+1", "strategy": "random"}], games=1)
    assert ",x;'=1+1," in match_output("--format", "csv")


def test_a_piped_table_is_padded_alike_for_any_jobs():
    match_file([*["random"] * 10, {"name": "a-very-long-name-indeed", "strategy": "random"}])
    one = match_output("--jobs", 1, "--record", "r.jsonl")
    assert one == match_output("--jobs", 2) == cardcli("report", "r.jsonl").stdout


def test_markdown_without_a_header_has_no_rule_either():
    words = "report", SAMPLES / "koltsina-v1.jsonl", "--format", "markdown", "--show", "scores"
    whole, bare = (cardcli(*words, *more).stdout.splitlines() for more in ([], ["--no-header"]))
    assert bare == whole[2:] != []


def written(columns, *blocks):
    out = io.StringIO()
    writer = TableWriter(out, Style(), columns)
    for block in blocks:
        writer.write(block)
    return out.getvalue().splitlines()


def test_a_cell_that_is_too_wide_moves_only_its_own_row():
    lines = written(["a", "b"], [("x", 1)], [("wide", 2), ("y", 3)])
    assert lines == ["a  b", "x  1", "wide  2", "y  3"]


def test_many_long_names_in_plays_like_leave_the_other_rows_short():
    many = ",".join(["Anastasia_Papadopoulou_1234"] * 10)
    lines = written(["plays_like", "note"], [(None, "a"), ("Bartholomew_7", "b"), (many, "c")])
    assert lines[1:] == ["-              a", "Bartholomew_7  b", f"{many}  c"]


def test_a_long_last_column_keeps_the_bars_of_markdown_in_line():
    out = io.StringIO()
    write_table(out, Style("markdown"), ["move", "reason"], [("7H", "x" * 99), ("2S", "short")])
    assert len(set(map(len, out.getvalue().splitlines()))) == 1
