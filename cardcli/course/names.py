"""Whether a name in a sheet is the one that Moodle or Canvas has made into a folder's name.

Moodle keeps the words, and drops some signs. Canvas puts the family name first, in small letters,
and drops the spaces too.
"""

import re
import unicodedata
from functools import cache

_MOST_TRIES = 5000  # Many words with one initial can be put in too many orders to try them all.
_LONGEST = 200
_MAY_BE_CUT = 60  # letters; `unpack` cuts a long name, even in the middle of a word
_GROUP_WORDS = {"team", "teams", "group", "groups", "groupe", "gruppe", "grupo", "gruppo", "groep"}
# These letters are not a plain one with an accent.
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "\u0131": "i", "æ": "ae", "œ": "oe", "ð": "d", "þ": "th"}
)
_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
# A byte that is not UTF-8 is most often from Excel, in western Europe or the Americas.
_WESTERN = {0xDC00 + byte: bytes([byte]).decode("cp1252", "ignore") for byte in range(128, 256)}
# A sheet in another encoding has lost letters, or has two signs in place of each.
_DAMAGED = re.compile("[?\ufffd\udc80-\udcff]|[ÃÄÅÎÏÐÑ][^\0-\x7fÀ-ÿ]")


def folded(name: str) -> str:
    """Return the name without what a person would not see as a difference."""
    name = unicodedata.normalize("NFKC", name[:_LONGEST].translate(_WESTERN))
    return " ".join(name.casefold().split())


@cache
def words_of(name: str) -> tuple[str, ...]:
    """Return the words and the numbers in a name, in small letters and without accents."""
    name = re.sub(r"&?amp;", " ", folded(name))  # Moodle makes `R&D` into `Ramp;D`.
    letters = unicodedata.normalize("NFKD", name.translate(_PLAIN))
    plain = "".join(each for each in letters if not unicodedata.category(each).startswith("M"))
    return tuple(re.findall(r"\d+|[^\W\d_]+", plain))


def flat(name: str) -> str:
    """Return what is left of a name in either system, such as `teamred` of `Team Red`."""
    return "".join(words_of(name))


def speaks_of_a_group(text: str) -> bool:
    return not _GROUP_WORDS.isdisjoint(words_of(text))


def agree(in_folder: str, in_sheet: str) -> bool:
    """Say whether one name is made of the other's words, in any order."""
    if _agree(in_folder, in_sheet):
        return True
    if _agree(folded(in_folder).translate(_SPELLED_OUT), folded(in_sheet).translate(_SPELLED_OUT)):
        return True
    if _DAMAGED.search(in_sheet) or in_folder.isascii():  # One has lost its other letters.
        folder, sheet = _ascii_of(in_folder), _ascii_of(in_sheet)
        if not flat(folder) and not flat(sheet):
            return True
        return _agree(folder, sheet)
    return False


def _ascii_of(name: str) -> str:
    return re.sub(r"[^\0-\x7f]|\?", "", unicodedata.normalize("NFC", name))


def _agree(in_folder: str, in_sheet: str) -> bool:
    folder, folders_numbers = _words_and_numbers(in_folder)
    sheet, sheets_numbers = _words_and_numbers(in_sheet)
    if not folder or not sheet:
        return False
    if folders_numbers and sheets_numbers and folders_numbers.isdisjoint(sheets_numbers):
        return False
    letters = "".join(folder)
    is_initial = len(letters) == 1
    return _is_made_of(letters, sheet, is_initial) or _is_made_of("".join(sheet), folder, False)


def _words_and_numbers(name: str) -> tuple[list[str], set[str]]:
    numbers = {word for word in words_of(name) if word.isdecimal()}
    words = [word for word in words_of(name) if word not in numbers]
    return words, numbers


def _is_made_of(text: str, words: list[str], has_whole_word: bool) -> bool:
    """Say whether some of the words spell the text. Beside a whole word, an initial will do."""
    may_be_cut = len(text) >= _MAY_BE_CUT
    waiting = [(text, tuple(sorted(words)), has_whole_word)]
    tried: set[tuple[str, tuple[str, ...], bool]] = set()
    while waiting and len(tried) < _MOST_TRIES:
        attempt = waiting.pop()
        if attempt in tried:
            continue
        tried.add(attempt)
        rest, unused, has_whole_word = attempt
        if not rest and has_whole_word:
            return True
        if may_be_cut and has_whole_word and any(word.startswith(rest) for word in unused):
            return True
        by_initial, by_word = [], []
        for place, word in enumerate(unused):
            if rest.startswith(word[0]):
                others = unused[:place] + unused[place + 1 :]
                by_initial.append((rest[1:], others, has_whole_word))
                if rest.startswith(word):
                    by_word.append((rest.removeprefix(word), others, True))
        waiting += by_initial + by_word  # The longest whole word is tried first.
    return False
