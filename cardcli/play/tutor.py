"""`play --tutor`."""

from cardcli.engine import game
from cardcli.games.koltsina.expert.review import judge_move
from cardcli.games.koltsina.moves import parse_move
from cardcli.games.koltsina.state import View


def warning_about(view: game.View, move: str) -> str:
    """What to tell a person before a move that `review` would call a mistake; else nothing."""
    assert isinstance(view, View)
    if len(view.moves) == 1 or not (found := judge_move(view, parse_move(move))).is_mistake:
        return ""
    return f"Tutor: {found.best} is about {found.loss:.1f} points better: {found.reason}."
