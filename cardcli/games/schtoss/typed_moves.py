"""Moves as people type them."""

import secrets

from cardcli.cards import plain_words
from cardcli.engine.game import Question
from cardcli.errors import IllegalMove
from cardcli.games.schtoss.moves import Move
from cardcli.games.schtoss.view import View, legal

_SHORT = {"y": "accept", "yes": "accept", "n": "refuse", "no": "refuse"}
_FILLER_WORDS = ("stake", "bet", "chips", "at", "in")


def read(view: View, line: str, about: str, last_stake: Move | None) -> Move | Question:
    """An empty line cuts at random, or repeats the `last_stake`. `about` is an amount."""
    words = [word for word in plain_words(line) if word not in _FILLER_WORDS]
    if view.phase == "accept":
        return legal(view, _SHORT.get(line, line))
    if view.phase == "cut":
        if words == ["cut"] or not line:
            words = [str(1 + secrets.randbelow(view.rules.pack - 1))]
        return legal(view, " ".join(["cut", *words] if "".join(words).isdecimal() else words))
    if not line:
        if last_stake is None:
            raise IllegalMove(
                "there is no stake to repeat yet; name a card and a stake, as in `7 50`"
            )
        return legal(view, last_stake)
    if len(words) == 3 and words[1] == "on":
        words = [words[2], words[0]]
    words = [word for word in words if word != "on"]
    if words == ["all"]:
        if not (last_stake and last_stake.card):
            return Question("On which card?", (), "all")
        words = [str(last_stake.card), "all"]
    elif about and len(words) == 1 and words != ["leave"]:
        words.append(about)
    if "all" in words:
        words = [*(word for word in words if word != "all"), str(view.max_stake)]
    return legal(view, " ".join(words))
