"""These make a class's hand-ins and exports, and read the pages that it gets."""

import html
import io
import re
import tarfile
import zipfile
from pathlib import Path

from tests.support import match_file, rows, write
from tests.support.bots import LAST

KEEN = (
    "def choose(view, rng):\n    return max(view.moves, key=lambda m: len(m.take) + rng.random())\n"
)
# Only the same turns in the same order, with the same `rng`, bring this crash back.
SLIPS = """
turns = []
def choose(view, rng):
    turns.append(rng.random())
    if len(view.history) < 4:
        del turns[:-1]
    assert not (len(turns) == 9 and turns[0] + turns[-1] < 0.7), "my own words"
    return view.moves[-1]
"""
MARKS = [
    {"against": "random", "from": 0, "to": 5, "points": 60},
    {"against": "greedy", "from": -3, "to": 1, "points": 40},
]


def hand_in_files(*paths, code=LAST):
    for path in paths:
        write(f"class/{path}", code)


def course(**keys):
    keys = {"against": ["random", "greedy"], "marks": MARKS, "games": 24, "sandbox": False} | keys
    return match_file(["class/*/"], **keys)


def hand_in(**codes):
    for name, code in codes.items():
        write(f"class/{name}/bot.py", code)


def text_of(page):
    return html.unescape(re.sub(r"(?s)<style>.*?</style>|<[^>]*>", " ", Path(page).read_text()))


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(data := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def tarred(files, kind="gz", **fields):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode=f"w:{kind}") as archive:
        for name, text in files.items():
            info = tarfile.TarInfo(name).replace(**{k: v for k, v in fields.items() if k != "type"})
            info.size, info.type = len(text), fields.get("type", tarfile.REGTYPE)
            archive.addfile(info, io.BytesIO(text.encode()))
    return data.getvalue()


def unpacked(files):
    Path("export.zip").write_bytes(zipped(files))
    return {row["player"]: row for row in rows("unpack", "export.zip", "class")}


def on_disk():
    files = (path for path in Path("class").glob("*/**/*") if path.is_file())
    return {
        path.relative_to("class").as_posix(): path.read_bytes().decode("latin-1") for path in files
    }
