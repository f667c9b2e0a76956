"""What counts as clutter in a hand-in's folder.

Four steps skip clutter: unpacking, matching a pattern, searching a folder for its bot, and taking
its fingerprint. Each skips a different amount, for the reason that is given with it.
"""

_PYTHON_CACHE = "__pycache__"
_LEFT_BY_TOOLS = (_PYTHON_CACHE, "__MACOSX")

# A fingerprint covers all that a bot may load, libraries too. Records hold fingerprints, so a
# change to these patterns would stop `--resume` and `--reuse`. That is why __MACOSX counts.
NOT_FINGERPRINTED = (".*", _PYTHON_CACHE, "*.log")


def is_not_unpacked(path: str) -> bool:
    """Say whether `unpack` drops this path. It keeps hidden files that a bot may need."""
    names = (*_LEFT_BY_TOOLS, ".git", ".DS_Store", "Thumbs.db", "Icon\r")
    return any(name in names or name.startswith("._") for name in path.split("/"))


def is_no_hand_in(name: str) -> bool:
    """Say whether a pattern skips this name. Its stars never match a hidden one anyway."""
    return name in _LEFT_BY_TOOLS


def holds_no_bot(name: str) -> bool:
    """Say whether the search for a folder's bot skips this name. A library may have a `choose`."""
    return name.startswith(".") or name in (*_LEFT_BY_TOOLS, "node_modules", "site-packages")
