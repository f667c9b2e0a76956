"""Names for robots on the screen, since `expert-2` and `expert-3` are hard to tell apart."""

from cardcli.entries.entry import HUMAN
from cardcli.match.schedule import Match

_COMPASS = ("West", "North", "East")  # as the one person sees them (T8)
_LETTERS = ("Alpha", "Beta", "Gamma", "Delta", "Epsilon", "Zeta", "Eta", "Theta")


def robot_labels(match: Match) -> dict[str, str]:
    """By name, for the robots that are copies of one another."""
    names = [entry.name for entry in match.entries]
    robots = [entry for entry in match.entries if entry.kind != HUMAN]
    if len(robots) < 2 or len({(each.stem, each.label, each.path) for each in robots}) > 1:
        return {}
    if (len(robots), len(names), match.croupier) == (3, 4, None):
        seat = next(seat for seat, entry in enumerate(match.entries) if entry.kind == HUMAN)
        labels = dict(zip(names[seat + 1 :] + names[:seat], _COMPASS, strict=True))
    else:
        labels = dict(zip((robot.name for robot in robots), _LETTERS, strict=False))
    return {} if {each.name for each in match.everyone} & set(labels.values()) else labels
