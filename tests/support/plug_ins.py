"""Makes the sample game look installed, as it is or with a mistake in it."""

from pathlib import Path

from tests.support import SAMPLES, write

CODE = (SAMPLES / "highcard/highcard/__init__.py").read_text(encoding="utf-8")


def changed(old, new):
    assert CODE.count(old) == 1, old
    return CODE.replace(old, new)


def declare(line, package="cardcli-highcard", folder="."):
    """Write a package's metadata. `python -m cardcli` has the working folder on its path."""
    about = Path(folder, package.replace("-", "_") + "-1.0.dist-info")
    write(about / "METADATA", f"Metadata-Version: 2.1\nName: {package}\nVersion: 1.0\n")
    write(about / "entry_points.txt", f"[cardcli.games]\n{line}\n")
    return about


def install(code=CODE, folder="."):
    write(Path(folder, "highcard/__init__.py"), code)
    return declare("highcard = highcard:GAME", folder=folder)


def install_as(name):
    """Install the sample under another name, from a package of one file."""
    write(f"{name}_game.py", changed('name = "highcard"', f'name = "{name}"'))
    return declare(f"{name} = {name}_game:GAME", package=f"cardcli-{name}")
