"""A name is known again after Moodle or Canvas has made it into a folder's name."""

import pytest

from cardcli.course.names import agree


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
    ],
)
def test_another_name(in_folder, in_sheet):
    assert not agree(in_folder, in_sheet)
