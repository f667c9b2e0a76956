"""Gives robots the names that a person reads, in a game of `play` and in its record alike.

Names such as `expert-2` and `expert-3` are hard to tell apart. Records and tables keep them.
"""

from typing import TYPE_CHECKING

from cardcli.wording import numbered

if TYPE_CHECKING:
    from cardcli.records.format import Header

HUMAN = "human"  # a person's fingerprint
_COMPASS = ("West", "North", "East")  # as the one person sees them (T8)
_LETTERS = ("Alpha", "Beta", "Gamma", "Delta", "Epsilon", "Zeta", "Eta", "Theta")


def robot_labels(header: "Header") -> dict[str, str]:
    """Return a label for each robot's name, if people play with copies of one robot."""
    if header.table or len(header.players) != header.seats:  # It is a lobby's, or a league's.
        return {}
    players = header.players[1:] if header.game.has_bank else header.players
    robots = [each for each in players if each.fingerprint != HUMAN]
    if len(robots) < 2 or all(each.fingerprint != HUMAN for each in header.players):
        return {}
    copies: list[str] = []
    for robot in robots:
        if robot.name != numbered(robots[0].name, copies) or not robot.is_same_bot(robots[0]):
            return {}
        copies.append(robot.name)
    if len(robots) == 3 and len(players) == 4 and not header.game.has_bank:
        person = [each.fingerprint for each in players].index(HUMAN)
        labels = dict(zip(copies[person:] + copies[:person], _COMPASS, strict=True))
    else:
        labels = dict(zip(copies, _LETTERS, strict=False))
    if any(each.name in labels.values() for each in header.players):
        return {}
    return labels
