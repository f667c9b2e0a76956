import re
from pathlib import Path

import pytest

from cardcli import engine
from tests.support import ROOT, cardcli, match_file, record_lines, rows, write
from tests.support.plug_ins import CODE, changed, install

PUBLIC = "PACK BadInput Card Display Game HouseRules IllegalMove State View parse_card rule spell"
APPLY = "        self.hands[self.turn].remove(card)\n"
START = "    def apply(self, move):\n"
RAISES = changed(APPLY, "        1 / (3 - len(self.log))\n" + APPLY)
LINE = CODE[: CODE.index(APPLY)].count("\n") + 1
BOT = "def choose(view, rng):\n    [card.rank for card in view.led]\n    return max(view.moves, key=lambda card: card.rank)\n"


def test_the_public_names_are_few_documented_and_enough_for_the_sample():
    assert engine.__all__ == PUBLIC.split()
    page = (ROOT / "docs/games.md").read_text(encoding="utf-8")
    for name in engine.__all__:
        assert hasattr(engine, name)
        assert re.search(f"`{name}[`(]", page), name
    assert re.findall(r"(?:from|import) (cardcli\S*)", CODE) == ["cardcli.engine"]


MISTAKES = {
    f"__init__.py:{LINE}: ZeroDivisionError": RAISES,
    "SystemExit": changed(APPLY, "        raise SystemExit\n"),
    "FileNotFoundError": changed(APPLY, "        open('absent')\n"),
    "`start` must return": changed(", HighCardDisplay(state, names)", ""),
    "its state has no `details`": changed("def details", "def other"),
    "its view has no `to_json`": changed("def to_json", "def other"),
    "which is in the view's `moves`": changed("card not in self", "self.led or card not in self"),
    "ValueError: list.remove": changed(APPLY, APPLY * 2),
    "KeyError: 'lead'": changed('fields["led"]', 'fields["lead"]'),
    "one line of text": changed('"led": led}', '"led": led}, indent=1'),
    "does not give back": changed('map(parse_card, fields["moves"])', 'fields["moves"]'),
    "has no `moves`": changed("tuple(self.hands[seat])", "()"),
    "not of its `move_type`": changed("move_type = Card", "move_type = float"),
    "from 0 to 1 (`top_score`)": changed("top_score = 3", "top_score = 1"),
    "`scores` gave [1.5, 1.5]": changed("list(self.tricks)", "[1.5, 1.5]"),
    "`scores` gave [-1, 1]": changed("list(self.tricks)", "[-1, 1]"),
    "`details` must give": changed("[(), ()]", "[(1,), (2,)]"),
    "each seat a tuple": changed("[(), ()]", "[1, 2]"),
    "to `log`": changed("        self.log.append((self.turn, card))\n", ""),
    "`view_from_json` gave": changed('map(parse_card, fields["led"])', 'fields["led"]'),
}


@pytest.mark.parametrize("cause", MISTAKES)
def test_a_games_mistake_stops_the_run_and_is_no_forfeit(cause):
    install(MISTAKES[cause])
    write("a.py", BOT)
    write("b.py", BOT)
    match = match_file(["a.py", "b.py"], game="highcard")
    done = cardcli("match", match, "--jobs", 1, "--record", "r.jsonl", code=1)
    (error,) = [line for line in done.stderr.splitlines() if line.startswith("Error")]
    assert error.startswith("Error: the game `highcard` failed, through no fault of a player: ")
    assert cause in error
    assert "forfeit" not in done.stderr
    assert record_lines("r.jsonl")[1:] == []


def test_a_game_that_never_ends_is_stopped():
    install(changed(APPLY, ""))
    done = cardcli("match", match_file(["lowest", "random"], game="highcard"), "--jobs", 1, code=1)
    assert "`turn` is still not None after 10,000 moves" in done.stderr


def test_a_wrong_view_is_found_before_any_bot_has_a_fault():
    install(MISTAKES["does not give back"])
    done = cardcli("match", match_file(["lowest", "random"], game="highcard"), code=1)
    assert "does not give back" in done.stderr


def test_a_view_that_goes_wrong_later_is_found_without_a_fault_too():
    install(MISTAKES["`view_from_json` gave"])
    done = cardcli("check", "highcard", "lowest", code=1)
    assert re.search(r"gave \('(\w+)',\) for \(\1,\) in `led`", done.stderr)


def test_a_view_may_hold_objects_that_cannot_be_compared():
    code = changed("    def to_json(self):", "    extra: object\n\n    def to_json(self):")
    code = code.replace("self.led)\n\n    def card", "self.led, [object()])\n\n    def card")
    install(code.replace("moves, led)", "moves, led, [object()])"))
    faults = rows(*junk_match("1 / 0"), "--show", "faults")
    assert [(row["player"], row["fault"]) for row in faults] == [("junk", "crash")] * 2


def test_the_command_on_a_feedback_page_works():
    install()
    write("ada/bot.py", "def choose(view, rng):\n    return view.absent\n")
    match = match_file(["ada/"], game="highcard", games=2, against=["lowest"], sandbox=False)
    cardcli("match", match, "--record", "r.jsonl")
    cardcli("report", "r.jsonl", "--feedback", "pages")
    page = Path("pages/ada.html").read_text("utf-8")
    assert re.findall(r"cardcli (\w+) highcard", page) == ["check"]


def test_a_games_columns_are_shown_but_cannot_replace_ours():
    code = changed("[(), ()]", "[(7,), (8,)]")
    words = "play", "highcard", "--humans", 0, "--show", "games"
    install(code + "GAME.columns = ('luck',)\n")
    assert [row["luck"] for row in rows(*words)] == [7, 8]
    install(code + "GAME.columns = ('player',)\n")
    assert "`player`, which is taken" in cardcli(*words, code=1).stderr


def test_a_bots_own_mistakes_are_still_forfeits():
    install()
    write("crashes.py", "def choose(view, rng):\n    return view.absent\n")
    write("cheats.py", "def choose(view, rng):\n    return 'no card'\n")
    match = match_file(["crashes.py", "cheats.py"], game="highcard", games=2)
    faults = {(row["player"], row["fault"]) for row in rows("match", match, "--show", "games")}
    assert faults == {("crashes", "crash"), ("cheats", "illegal")}


def junk_match(text):
    write("junk.py", f"def choose(view, rng):\n    return {text}\n")
    return "match", match_file(["junk.py", "lowest"], game="highcard", games=2)


@pytest.mark.parametrize(
    ("refusal", "why"),
    [("int(move)", "that is not one of its moves"), ("raise IllegalMove(move)", "xxx...")],
)
def test_a_bot_cannot_stop_a_run_with_text_that_the_game_trips_on(refusal, why):
    install(changed(START, f"{START}        if len(str(move)) > 3:\n            {refusal}\n"))
    cardcli(*junk_match("'x' * 5000"), "--record", "r.jsonl")
    faults = rows("report", "r.jsonl", "--show", "faults")
    assert [(row["player"], row["fault"]) for row in faults] == [("junk", "illegal")] * 2
    assert all(row["cause"].endswith(why) and len(row["cause"]) < 300 for row in faults)


@pytest.mark.parametrize("change", ["self.log.append(0)", "self.hands[self.turn].pop()"])
def test_a_refusal_must_leave_the_game_as_it_was(change):
    install(changed(START, f"{START}        if move == 'x':\n            {change}\n"))
    assert "changed the game before it refused" in cardcli(*junk_match("'x'"), code=1).stderr


def test_the_game_may_take_other_spellings_of_a_move():
    install()
    assert rows(*junk_match("str(view.moves[0]).lower()"), "--show", "faults") == []


def test_a_forfeit_gets_none_of_the_stand_ins_points():
    install(changed("list(self.tricks)", "[2, 2]"))
    standings = rows(*junk_match("1 / 0"), "--record", "r.jsonl", "--show", "standings")
    assert [(row["player"], row["mean"]) for row in standings] == [("lowest", 2), ("junk", 0)]
    assert rows("report", "r.jsonl", "--show", "standings") == standings
    assert "2 games verified" in cardcli("replay", "r.jsonl", "--verify").stdout


@pytest.mark.parametrize(
    "command",
    ["play highcard --humans 0", "check highcard lowest", "match match.yaml --dry-run"],
)
def test_other_commands_name_the_line_too(command):
    install(RAISES)
    match_file(["lowest", "random"], game="highcard")
    assert f"__init__.py:{LINE}: ZeroDivisionError" in cardcli(*command.split(), code=1).stderr


def test_a_replay_tells_a_failing_game_from_a_damaged_record():
    install()
    cardcli("play", "highcard", "--humans", 0, "--record", "r.jsonl")
    whole = Path("r.jsonl").read_text()
    write("damaged.jsonl", whole.replace('"AS"', '"ZZ"'))
    assert "are damaged" in cardcli("replay", "damaged.jsonl", "--game", 1, code=2).stderr
    install(changed(APPLY, "        {}[card]\n"))
    assert "the game `highcard` failed" in cardcli("replay", "r.jsonl", "--verify", code=1).stderr
