"""The students' kit. What it says of the course is taken from the course's own match file."""

import io
import re
import zipfile
from pathlib import Path
from string import Template

import yaml

from cardcli import parse
from cardcli.compiling import PACKAGE
from cardcli.engine.game import Game
from cardcli.system.shortage import BOT
from cardcli.wording import size

STARTERS = Path(__file__).with_name("starters")
_FOR_THE_BUILD = ("pyproject.toml", "setup.py", "README.md")
_PROJECT = STARTERS / "project"  # `setup.py` copies those files here when it installs cardcli.


def practice(grades: str) -> str:
    """Return the course's match file with the student's bot in place of the class."""
    settings = re.sub(r"\A(#.*\n)+", "", grades)  # The first comment speaks to the instructor.
    own_bot = "players: [bot/]\nsandbox: false\npractice: true"
    settings = re.sub(r"(?m)^players:.*", own_bot, settings)
    return "# Grades your bot by the course's rules, with other cards.\n" + settings


def readme(game: Game, grades: str) -> str:
    course = yaml.safe_load(grades)
    memory = parse.size(course["memory"]) if "memory" in course else BOT.memory
    rule = "| `{against}` | {from:+g} or less | {to:+g} or more | {points:g} |"
    return Template((STARTERS / "kit.md").read_text("utf-8")).substitute(
        game=game.name,
        title=game.name.title(),
        fields=_about(game, "fields"),
        ladder=_about(game, "ladder"),
        seats=game.seats_for(course.get("seats", 2)),
        games=f"{course['games']:,}",
        marks="\n".join(rule.format_map(mark) for mark in course["marks"]),
        top_score=game.top_score,
        max_faults=course["max_faults"],
        move_time=f"{parse.duration(course['move_time']):g}",
        game_time=f"{parse.duration(course['game_time']):g}",
        memory=size(memory),
        threads=BOT.threads,
        scratch=size(BOT.disk),
    )


def _about(game: Game, topic: str) -> str:
    """Return the README's part on one game."""
    return (STARTERS / f"{game.name}_{topic}.md").read_text("utf-8")


def source_archive() -> bytes:
    """Return this cardcli's source, for pip. So students have the version that grades them."""
    project = _PROJECT if _PROJECT.exists() else PACKAGE.parent  # The second is a clone.
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name in _FOR_THE_BUILD:
            archive.write(project / name, f"cardcli/{name}")
        for path in sorted(PACKAGE.rglob("*.*")):
            is_built = path.suffix in (".pyc", ".so", ".pyd") or path.name.startswith("built.")
            if not is_built and _PROJECT not in path.parents:
                archive.write(path, Path("cardcli") / path.relative_to(PACKAGE.parent))
    return data.getvalue()
