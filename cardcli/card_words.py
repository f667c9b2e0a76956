"""Cards as people say them. A bot's answer never comes this way."""

import re

from cardcli.cards import RANK_NAMES, RANKS, parse_rank

_RANKS = {name: RANKS[rank].lower() for rank, name in RANK_NAMES.items()}
_RANKS |= {f"{name}s": rank for name, rank in _RANKS.items()} | {"sixes": "6", "knave": "j"}
_RANKS |= {"туз": "a", "валет": "j", "дама": "q", "король": "k"}
_LETTERS = {"т": "a", "в": "j", "д": "q"}  # as on Russian cards
_SUITS = {
    name: name[0] for each in ("spade", "heart", "diamond", "club") for name in (each, each + "s")
}
_SUITS |= {sign: sign for sign in "♠♥♦♣shdc"}


def plain_words(line: str) -> list[str]:
    """Lower-case words, in which `the queen of hearts` has become `qh`."""
    words: list[str] = []
    for word in re.sub(r"[+=]|,(?![0-9]{3}\b)", " ", line.lower()).split():
        if word[0] in _LETTERS and word[1:] in ("", *_SUITS):
            word = _LETTERS[word[0]] + word[1:]
        if word in _SUITS and words and parse_rank(words[-1]):
            words[-1] += _SUITS[word]
        elif word not in ("the", "of"):
            words.append(_RANKS.get(word, word))
    return words
