import html
import re
import shlex
from pathlib import Path

import pytest

from tests.support import cardcli, made_once, match_file, rows, slow, write
from tests.support.bots import LAST
from tests.support.browser import is_in_sight, move_shown, visit
from tests.support.course import KEEN, SLIPS, course, hand_in, text_of


@made_once
def adas_games():
    """Write Ada's page, and return by game her score and her opponent's."""
    hand_in(ada=LAST)
    file = match_file(["class/*/"], against=["greedy"], games=8, seed=3)
    scores = {}
    for row in rows("match", file, "--record", "r.jsonl"):
        scores.setdefault(row["game"], {})[row["player"]] = row["score"]
    cardcli("report", "r.jsonl", "--feedback", "pages")
    return {game: (each["ada"], each["greedy"]) for game, each in scores.items()}


def test_a_page_shows_the_three_games_with_the_worst_margins(adas_games):
    by_margin = sorted(adas_games, key=lambda game: adas_games[game][0] - adas_games[game][1])
    by_score = sorted(adas_games, key=lambda game: adas_games[game][0])
    assert by_margin[:3] != by_score[:3]  # or this match could not tell the two apart
    titles = re.findall(r"<h3>Game (\d+): .*?You (\d)", Path("pages/ada.html").read_text())
    assert titles == [(str(game), str(adas_games[game][0])) for game in by_margin[:3]]


@pytest.mark.slow
def test_the_keys_go_to_the_game_that_is_in_sight(adas_games, page):
    visit(page, "pages/ada.html", "#5")
    games = page.locator(".viewer").all()
    third = move_shown(games[2])
    games[1].get_by_label("First move").click()
    # The first game's table is in the window, with the top of the second game far below it.
    page.set_viewport_size({"width": 1200, "height": 850})
    games[0].evaluate("game => game.scrollIntoView()")
    assert games[1].bounding_box()["y"] < 850
    page.keyboard.press("ArrowRight")
    assert list(map(move_shown, games)) == [6, 1, third]
    page.set_viewport_size({"width": 1200, "height": 4000})  # All three are in sight.
    games[1].locator(".felt").click()
    page.keyboard.press("ArrowRight")
    assert list(map(move_shown, games)) == [6, 2, third]
    assert page.url.endswith("#2-2")


@pytest.mark.slow
def test_a_link_opens_any_of_the_games_and_all_are_printed(adas_games, page):
    visit(page, "pages/ada.html", "#3-14")
    games = page.locator(".viewer").all()
    assert move_shown(games[2]) == 14 and is_in_sight(games[2].locator(".felt"))
    page.emulate_media(media="print")
    for game in games:
        mistakes = game.locator(".mistakes a").count()
        assert game.locator(".printed section:visible").count() == mistakes + 1


def commands_on(page):
    found = re.findall(r'<pre class="text">cardcli (.*?)</pre>', Path(page).read_text())
    assert "'" not in html.unescape("".join(found))  # which Windows' `cmd` takes for a letter
    return [shlex.split(html.unescape(command)) for command in found]


@pytest.mark.parametrize(
    "keys", [{}, slow({"seats": 4, "rules": {"must_capture": True}, "rng": "game"})]
)
def test_a_pages_command_shows_the_fault_on_the_students_machine(keys):
    hand_in(
        ada=KEEN, slipper=SLIPS, wrong="choose = lambda view, rng: 'AS KS'", zed="import absent"
    )
    cardcli(
        "match", course(games=8, seed="my-secret", **keys), "--skip-broken", "--record", "r.jsonl"
    )
    ada, *_ = rows("report", "r.jsonl", "--feedback", "pages", "--show", "grades")
    assert f"Grade: {ada['grade']:g} of 100" in text_of("pages/ada.html")
    for name, code, shows in (
        ("slipper", 1, "my own words"),
        ("wrong", 1, "would forfeit"),
        ("zed", 3, "absent"),
    ):
        page = Path(f"pages/{name}.html")
        done = cardcli(*commands_on(page)[0], cwd=f"class/{name}", code=code)
        assert shows in done.stdout + done.stderr
        assert not {"ada", "slipper", "wrong", "zed", "my-secret"} - {name} & set(
            re.findall(r"[\w-]+", page.read_text())
        )
    assert "Your hand:" in text_of("pages/slipper.html")
    assert len(commands_on("pages/wrong.html")) == 1


@pytest.mark.parametrize("rng", ["deal", slow("game")])
def test_a_pages_command_gives_the_bot_the_same_rng(rng):
    hand_in(ada=KEEN, ben="def choose(view, rng): raise ValueError(f'drew {rng.random()}')")
    cardcli("match", course(games=1, rng=rng), "--record", "r.jsonl", "--logs", "logs")
    cardcli("report", "r.jsonl", "--feedback", "pages")
    said = cardcli(*commands_on("pages/ben.html")[0], cwd="class/ben", code=1).stderr
    assert re.search(r"drew \d\.\d+", Path("logs/ben.log").read_text())[0] in said


def test_without_references_a_page_still_names_no_classmate():
    hand_in(ada=KEEN, slipper=SLIPS, thief="raise ValueError('ada has it')")
    cardcli("match", match_file(["class/*/"], games=8), "--skip-broken", "--record", "r.jsonl")
    cardcli("report", "r.jsonl", "--feedback", "pages")
    assert "crash" in text_of("pages/slipper.html")
    assert "ada" not in text_of("pages/slipper.html") + text_of("pages/thief.html")


def test_a_log_or_a_page_never_passes_to_another_student():
    def run(record, **names):
        hand_in(**{name: f"def choose(view, rng): raise {error}" for name, error in names.items()})
        cardcli("match", course(games=1), "--logs", "out", "--record", record)
        cardcli("report", record, "--feedback", "out")
        return {
            path.name: set(re.findall(r"\w+Error", path.read_text()))
            for path in Path("out").iterdir()
        }

    first = run("1.jsonl", **{"a:b": "KeyError", "ann": "OSError"})
    later = run("2.jsonl", **{"a_b": "NameError", "a*b": "TypeError", "Ann": "EOFError"})
    assert first.items() <= later.items()
    assert (len(later), {len(errors) for errors in later.values()}) == (10, {1})


def test_the_pages_of_a_stopped_run_are_not_final_until_it_is_resumed():
    hand_in(ada=LAST, zed="import absent")
    run = ["match", course(games=2), "--skip-broken", "--record", "r.jsonl"]
    cardcli(*run)
    lines = Path("r.jsonl").read_text().splitlines(keepends=True)
    Path("r.jsonl").write_text("".join(lines[:-1]))
    assert "--resume" in cardcli("report", "r.jsonl", "--feedback", "pages").stderr
    assert "not final" in text_of("pages/zed.html")
    assert "Grade so far:" in text_of("pages/ada.html")
    cardcli(*run, "--resume")
    assert "not final" not in cardcli("report", "r.jsonl", "--feedback", "pages").stderr
    assert not re.search("not final|so far", text_of("pages/ada.html"))


def test_a_page_names_the_file_that_played_by_its_path_in_the_hand_in():
    write("class/ada/week 2/mine.py", "def choose(view, rng): return 1 / 0")
    write("class/bot/bot.py", "import absent")
    write("class/cy/bot.yaml", "command: sh -c exit")
    cardcli("match", course(games=1), "--skip-broken", "--record", "r.jsonl")
    cardcli("report", "r.jsonl", "--feedback", "pages")
    assert "hand-in: week 2/mine.py" in text_of("pages/ada.html")
    assert "hand-in: bot.py" in text_of("pages/bot.html")
    assert "bot.yaml: sh -c exit" in text_of("pages/cy.html")
    assert "To test it, run this in your bot's folder" in text_of("pages/cy.html")
    assert not [page for page in Path("pages").iterdir() if str(Path.cwd()) in page.read_text()]


def test_in_schtoss_a_page_shows_the_purse_before_the_fault_took_it():
    hand_in(ada="def choose(view, rng): return view.moves[1] if view.round < 3 else view.purse")
    file = match_file(["class/*/"], game="schtoss", games=1, sandbox=False)
    cardcli("match", file, "--record", "r.jsonl")
    cardcli("report", "r.jsonl", "--feedback", "pages")
    page = text_of("pages/ada.html")
    (purse,) = re.search(r"Croupier +bank +[\d,]+\s+You +purse +([\d,]+)\n?", page).groups()
    assert "Round 3" in page
    assert int(purse.replace(",", "")) > 0
    assert "has left" not in page
    assert "Your move [a card and" in page


def test_with_out_of_a_page_gives_the_gradebooks_grade_and_how_it_was_scaled():
    hand_in(Ada_7=KEEN)
    marks = [{"against": "random", "from": -5, "to": 15, "points": 50}]
    match = course(games=60, against=["random"], marks=marks)
    (row,) = rows("match", match, "--in-process", "--record", "r.jsonl", "--show", "grades")
    write("sheet.csv", "Identifier,Grade\nParticipant 7,\n")
    words = "--gradebook", "sheet.csv", "--column", "Grade", "--out-of", 20, "--feedback", "pages"
    cell = cardcli("report", "r.jsonl", *words).stdout.split(",")[-1]
    low, high = (round(row[end] * 0.4, 2) for end in ("grade_low", "grade_high"))
    page = text_of("pages/Ada_7.html")
    assert f"Grade: {float(cell):g} of 20" in page
    assert f"from {low:g} to {high:g}." in page
    assert f"earned {row['grade']:g} of the 50 points" in page
    cardcli("report", "r.jsonl", "--feedback", "pages")
    assert "same share" not in text_of("pages/Ada_7.html")
    cardcli("report", "r.jsonl", "--out-of", 20, "--feedback", "alone")
    assert text_of("alone/Ada_7.html") == page


@pytest.mark.parametrize(("games", "has_column"), [(2, False), (8, True)])
def test_a_page_has_a_column_of_intervals_only_if_there_is_one(games, has_column):
    hand_in(ada=LAST)
    match_file(["class/*/"], against=["greedy"], games=games, seed=3)
    cardcli("match", "match.yaml", "--record", "r.jsonl")
    cardcli("report", "r.jsonl", "--feedback", "pages")
    assert ("95% interval" in text_of("pages/ada.html")) == has_column
