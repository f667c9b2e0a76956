"""Which names a guest may take."""

import unicodedata

LONGEST_NAME = 20
_LOOK_ALIKE = str.maketrans(
    "АВЕКМНОРСТУХΑΒΕΖΗΙΚΜΝΟΡΤΥΧаеорсухіѕјον", "ABEKMHOPCTYXABEZHIKMNOPTYXaeopcyxisjov"
)
_BLANK_LETTERS = "\u115f\u1160\u3164\uffa0"


def is_a_name(name: str) -> bool:
    """One word, so that no line which starts with a name can pass for another kind of line."""
    return (
        0 < len(name) <= LONGEST_NAME
        and name[0].isalnum()
        and all(unicodedata.category(letter)[0] in "LMN" or letter in "-_.'" for letter in name)
        and not set(name) & set(_BLANK_LETTERS)
    )


def normalized(name: str) -> str:
    """The same for names that a reader could mistake for each other."""
    letters = unicodedata.normalize("NFKD", name).translate(_LOOK_ALIKE).casefold()
    return "".join(letter for letter in letters if unicodedata.category(letter) != "Mn")
