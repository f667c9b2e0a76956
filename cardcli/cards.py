"""Cards and packs: their notation, and their names as people say them."""

import re
from collections.abc import Iterable
from typing import NoReturn

from cardcli.errors import IllegalMove
from cardcli.wording import brief

BARE_NUMBER = "numpy turns a card into a bare number, so let it choose a place in a list instead"
SUITS = "SHDC"
RANKS = dict(enumerate(["A", *map(str, range(2, 11)), "J", "Q", "K"], start=1))
RANK_NAMES = dict(
    zip(
        RANKS,
        "ace two three four five six seven eight nine ten jack queen king".split(),  # noqa: SIM905
        strict=True,
    )
)


class Card(int):
    """One of the 52 cards. Being an int, it sorts and hashes alike in every process, and fast."""

    rank: int
    suit: str
    _text: str

    def __new__(cls, rank: int, suit: str) -> "Card":
        card = super().__new__(cls, 4 * rank + SUITS.index(suit))
        vars(card).update(rank=rank, suit=suit, _text=RANKS[rank] + suit)
        return card

    def __repr__(self) -> str:
        return self._text

    def __format__(self, spec: str) -> str:
        return format(self._text, spec)

    def __reduce__(self) -> tuple[object, ...]:
        return parse_card, (self._text,)

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError("a card cannot be changed")

    __delattr__ = __setattr__


Cards = tuple[Card, ...]

PACK: Cards = tuple(Card(rank, suit) for rank in RANKS for suit in SUITS)
TEXT = {card: str(card) for card in PACK}
CARD = {text: card for card, text in TEXT.items()}

_RANK = {text: rank for rank, text in RANKS.items()} | {"1": 1, "T": 10}
# Suit signs, the Greek and Cyrillic twins of A and K, and the marks that follow an emoji.
_TWINS = str.maketrans("♠♥♦♣♤♡♢♧ΑАΚК", "SHDCSHDCAAKK", "\ufe0e\ufe0f")


def parse_rank(word: str) -> int | None:
    """Return the rank that `word` names on its own, if it does."""
    return _RANK.get(word.upper().translate(_TWINS))


def parse_card(word: str) -> Card:
    if word in CARD:
        return CARD[word]
    plain = word.upper().translate(_TWINS)
    if plain[:-1] not in _RANK or plain[-1] not in SUITS:
        raise IllegalMove(
            f"`{brief(word)}` is not a card; write rank then suit, as in `10D` or `QS`"
        )
    return CARD[RANKS[_RANK[plain[:-1]]] + plain[-1]]


def words(text: str) -> list[str]:
    return text.replace(",", " ").split()


def parse_cards(text: str) -> Cards:
    return tuple(map(parse_card, words(text)))


Written = str | Iterable[Card | str]  # some cards, or their text


def as_card(card: Card | str) -> Card:
    if isinstance(card, Card):
        return card
    if not isinstance(card, str):
        raise IllegalMove(f"`{brief(str(card))}` is not a card or its text; {BARE_NUMBER}")
    return parse_card(card.strip())


def as_cards(cards: Written) -> Cards:
    if isinstance(cards, str):
        return parse_cards(cards)
    if not isinstance(cards, Iterable):
        raise IllegalMove(f"`{brief(str(cards))}` is not some cards; give a list of them, or text")
    found: list[Card] = []
    for each in cards:
        found += parse_cards(each) if isinstance(each, str) else [as_card(each)]
    return tuple(found)


def spell(cards: Iterable[Card]) -> str:
    return " ".join(map(str, cards))


def repeated(cards: Cards) -> Card | None:
    """Return the first card that is there twice."""
    return next((card for place, card in enumerate(cards) if card in cards[:place]), None)


def a_rank(rank: int) -> str:
    return f"{'an' if rank in (1, 8) else 'a'} {RANK_NAMES[rank]}"


_RANK_WORDS = {name: RANKS[rank].lower() for rank, name in RANK_NAMES.items()}
_RANK_WORDS |= {f"{name}s": rank for name, rank in _RANK_WORDS.items()} | {
    "sixes": "6",
    "knave": "j",
}
_RANK_WORDS |= {"туз": "a", "валет": "j", "дама": "q", "король": "k"}
_RANK_WORDS |= {"туза": "a", "вальта": "j", "валета": "j", "даму": "q", "короля": "k"}
_RUSSIAN_NUMBERS = "двойк тройк четвёрк пятёрк шестёрк семёрк восьмёрк девятк десятк"
_RANK_WORDS |= {
    spelling + ending: str(rank)
    for rank, stem in enumerate(_RUSSIAN_NUMBERS.split(), start=2)
    for spelling in (stem, stem.replace("ё", "е"))
    for ending in "ау"
}
_RANK_WORDS |= {"на": "on"}
_LETTERS = {"т": "a", "в": "j", "д": "q"}  # as on Russian cards
_SUIT_WORDS = {
    name: name[0] for each in ("spade", "heart", "diamond", "club") for name in (each, each + "s")
}
_SUIT_WORDS |= {sign: sign for sign in "♠♥♦♣shdc"}


def plain_words(line: str) -> list[str]:
    """Split a person's line into lower-case words. `the queen of hearts` becomes `qh`."""
    words: list[str] = []
    for word in re.sub(r"[+=]|,(?![0-9]{3}\b)", " ", line.lower()).split():
        if word[0] in _LETTERS and word[1:] in ("", *_SUIT_WORDS):
            word = _LETTERS[word[0]] + word[1:]
        if word in _SUIT_WORDS and words and parse_rank(words[-1]):
            words[-1] += _SUIT_WORDS[word]
        elif word not in ("the", "of"):
            words.append(_RANK_WORDS.get(word, word))
    return words
