"""A name is known again after Moodle or Canvas has made it into a folder's name."""

import pytest

from cardcli.course.names import agree, flat

LONG = "de la Cruz y de los Santos, María del Carmen Ana"
LONGER = (
    "María de los Ángeles Guadalupe Inmaculada Concepción Fernández-Villaverde y de la Trinidad"
)


@pytest.mark.parametrize(
    ("in_folder", "in_sheet"),
    [
        ("Ada Marlowe", "Marlowe, Ada"),
        ("marloweada", "Ada Marlowe"),
        ("Ada", "Ada Marlowe"),
        ("Ada Jane Marlowe", "Marlowe, Ada"),
        ("amarlowe", "Ada Marlowe"),
        ("Ada Marlowe", "A. Marlowe"),
        ("Sean OBrien", "Seán O'Brien"),
        ("vanderbergannemarie", "van der Berg, Anne-Marie"),
        ("Zoe\u0308 Lee", "Zoë Lee"),
        ("leezo", "Lee, Zoë"),
        ("Zoë Lee", "ZoÃ« Lee"),
        ("Zoe Lee", "Zo\udceb Lee"),
        ("Juergen Weiss", "Jürgen Weiß"),
        ("Lukasz Sorensen", "Łukasz Sørensen"),
        ("παππάςνίκος", "ΝΙΚΟΣ ΠΑΠΠΑΣ"),
        ("李明", "明 李"),
        ("Ramp;D", "R&D"),
        ("delacruzydelossantosmariadelcarmenana", LONG),
        ("María del Carmen Ana de la Cruz y de los Santos", LONG),
        ("Ana Santos", LONG),
        (LONGER[:-3], LONGER),
        (flat(LONGER)[:-3], LONGER),
    ],
)
def test_the_same_name(in_folder, in_sheet):
    assert agree(in_folder, in_sheet)


@pytest.mark.parametrize(
    ("in_folder", "in_sheet"),
    [
        ("Ada Lee", "Ada Marlowe"),
        ("leeada", "Lee, Adam"),
        ("joanna", "Ann"),
        ("Anna", "Ann"),
        ("Bo", "Bea Olsen"),
        ("Team 1", "Team 2"),
        ("Иван Петров", "Олег Попов"),
        ("王明", "李 明"),
        ("Ann", "李明"),
        ("Ann", "???"),
        ("delacruzydelossantosmariadelcarmeneva", LONG),
        (LONG.replace("Ana", "Eva"), LONG),
        (LONGER.replace("Trinidad", "Torre"), LONGER),
        ("a" * 40 + "z", " ".join(f"a{one}{two}" for one in "bcdefg" for two in "bcdefgh")),
    ],
)
def test_another_name(in_folder, in_sheet):
    assert not agree(in_folder, in_sheet)
