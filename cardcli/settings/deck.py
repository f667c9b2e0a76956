"""Deck files: one whole pack a line, top card first."""

from pathlib import Path

from cardcli.cards import Cards, parse_cards, repeated, spell
from cardcli.engine.game import Game
from cardcli.errors import BadInput, IllegalMove, at
from cardcli.system.text import open_text

_FROM_SPREADSHEETS = str.maketrans(';"\u200b\ufeff\x1a', "     ")
_LONGEST_LINE = 1 << 16


def read_deck(path: str | Path, game: Game) -> tuple[Cards, ...]:
    packs = []
    pack = game.pack()
    with open_text(path) as file:
        lines = iter(lambda: file.readline(_LONGEST_LINE), "")
        for number, line in enumerate(lines, start=1):
            with at(f"{path}:{number}"):
                try:
                    cards = parse_cards(line.partition("#")[0].translate(_FROM_SPREADSHEETS))
                except IllegalMove as error:
                    raise BadInput(str(error)) from None
                if cards:
                    packs.append(whole_pack(cards, pack))
    if not packs:
        raise BadInput(f"{path}:1: there is no pack here; write all {len(pack)} cards on one line")
    needed = game.packs_per_game()
    if len(packs) < needed:
        raise BadInput(
            f"a game takes {needed:,} packs, one a round, and {path} has {len(packs):,}; "
            "add packs, or set the house rule `rounds` lower"
        )
    return tuple(packs)


def whole_pack(cards: Cards, pack: Cards) -> Cards:
    """Return the cards if they are the whole pack, or else raise BadInput with what is wrong."""
    if tuple(sorted(cards)) == pack:
        return cards
    missing = [card for card in pack if card not in cards]
    lacks = spell(missing[:8])
    if len(missing) > 8:
        lacks += " ..."
    strangers = [card for card in cards if card not in pack]
    if strangers:
        raise BadInput(f"a pack of {len(pack)} has no {strangers[0]}; take it out")
    twice = repeated(cards)
    if twice:
        fix = f"{lacks} is missing" if missing else "keep one pack to a line"
        raise BadInput(f"{twice} is there twice; {fix}")
    raise BadInput(f"a line holds all {len(pack)} cards, but this has {len(cards)}; add {lacks}")
