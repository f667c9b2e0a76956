"""A game of Koltsina in words: the table, what happened, and who won which point."""

from textwrap import fill, wrap

from cardcli.cards import CARD, spell
from cardcli.engine.game import Display, Names, Question
from cardcli.games.koltsina import typed_moves
from cardcli.games.koltsina.robots import richest_first
from cardcli.games.koltsina.rules import (
    GOOD_TEN,
    HAND,
    POINTS,
    PileCounts,
    count_pile,
    point_winners,
    side_counts,
)
from cardcli.games.koltsina.state import State, View
from cardcli.wording import counted


class KoltsinaDisplay(Display):
    """Shows one game of Koltsina to people, and reads their moves."""

    def __init__(self, state: State, names: Names) -> None:
        self.state = state
        self.names = names

    def table(self, seat: int | None) -> str:
        """Put the viewer at the bottom, with play going round by left, top and right (T8)."""
        seats = len(self.names)
        own, *others = [self.label(((seat or 0) + step) % seats) for step in range(seats)]
        middle = max(self.width // 3, 12)
        indent = " " * middle
        cards = "  ".join(map(str, self.state.table))
        first_row, *more_rows = wrap(cards, self.width - middle) or ["(empty)"]
        lines = [self._heading(), *self._opponents(others, indent), ""]
        lines.append(f"{'Table:':>{middle - 2}}  {first_row}")
        lines += [indent + row for row in more_rows]
        lines.append("")
        lines += [indent + row for row in own]
        if seat is not None:
            hand = "  ".join(map(str, self.state.hands[seat]))
            lines.append(f"{'Your hand:':>{middle - 2}}  {hand}".rstrip())
        return "\n".join(lines)

    def _opponents(self, labels: list[list[str]], indent: str) -> list[str]:
        if len(labels) == 1:
            return labels[0]
        if self.width < 64:  # There is no room for two side by side.
            return [self._in_a_column(name, pile) for name, pile in labels]
        left, top, right = labels
        gap = min(self.width - 32, 46)
        sides = [f"{near:{gap}}{far}" for near, far in zip(left, right, strict=True)]
        return [indent + line for line in top] + sides

    def _in_a_column(self, name: str, pile: str) -> str:
        if len(name + pile) < self.width - 2:
            return f"{name}: {pile}"
        return f"{name}\n  {pile}"

    def face_up(self) -> str:
        rows = [("Table", self.state.table), *zip(self.names, self.state.hands, strict=True)]
        lines = [f"  {name}: {spell(cards) or '(empty)'}" for name, cards in rows]
        return "\n".join([self._heading(), *lines])

    def _heading(self) -> str:
        deal = HAND * len(self.names)
        stock = len(self.state.stock)
        rounds = 48 // deal
        return f" Round {rounds - stock // deal} of {rounds}, {stock} in the stock ".center(
            self.width, "-"
        )

    def label(self, seat: int) -> list[str]:
        rules = self.state.rules
        pile = self.state.piles[seat]
        name = self.names[seat]
        won = count_pile(pile, rules)
        counts = f"{counted(won.cards, 'card')}, {counted(won.suit_cards, rules.scoring_suit[:-1])}"
        good = [card for card in (CARD["2" + rules.suit], GOOD_TEN) if card in pile]
        if len(name) > 18:
            name = name[:15] + "..."
        return [
            f"{name} ({len(self.state.hands[seat])} in hand)",
            f"{counts} {spell(good)}".strip(),
        ]

    def round_ended(self) -> bool:
        return self.state.turn == 0 and len(self.state.hands[0]) == HAND

    def last_move(self) -> str:
        seat, move = self.state.log[-1]
        did = f"took {spell(move.take)} with" if move.take else "dropped"
        told = f"{self.names[seat]} {did} {move.card}."
        if not self.round_ended():
            return told
        if self.state.stock:
            return f"{told}\nNew hands were dealt."
        return f"{told}\nNew hands were dealt, the last of the game."

    def result(self) -> str:
        state = self.state
        piles = side_counts(state.piles, state.rules)
        count = len(piles)
        sides = [" and ".join(dict.fromkeys(self.names[side::count])) for side in range(count)]
        lines = [*self._leftovers(), *self._prizes(piles, sides)]
        lines += [f"  {sides[seat % count]} forfeited, so scores 0" for seat in state.forfeited]
        scores = [f"{side} {score}" for side, score in zip(sides, state.scores(), strict=False)]
        return "\n".join([*lines, "Score: " + ", ".join(scores)])

    def _leftovers(self) -> list[str]:
        state = self.state
        if state.last_capturer is None:
            return []
        captured = {card for _, move in state.log if move.take for card in (move.card, *move.take)}
        left = [card for card in state.piles[state.last_capturer] if card not in captured]
        if not left:
            return []
        name = self.names[state.last_capturer]
        return [fill(f"The table's {spell(left)} went to {name}, last to capture.", self.width)]

    def _prizes(self, piles: list[PileCounts], sides: list[str]) -> list[str]:
        rules = self.state.rules
        prizes = ["Most cards", f"Most {rules.scoring_suit}", f"2{rules.suit}", "10D"]
        lines = []
        for part, winner in enumerate(point_winners(piles)):
            counts = " to ".join(map(str, sorted((pile[part] for pile in piles), reverse=True)))
            if winner is None:
                name = "nobody"
                counts = f"a tie, {counts}"
            else:
                name = sides[winner]
            line = f"  {prizes[part] + ':':13}{counted(POINTS[part], 'point'):9}for {name}"
            if prizes[part].startswith("Most"):
                line += f" ({counts})"
            lines.append(line)
        return lines

    @property
    def _view(self) -> View:
        return self.state.view(self.state.turn or 0)

    def question(self) -> str:
        return f"Your move [{spell(self._view.hand)}]"

    def numbered_moves(self) -> list[str]:
        captures = [move for move in self.state.moves() if move.take]
        return list(map(str, richest_first(captures, self.state.rules)))

    def other_moves(self) -> str:
        return f"Nothing can be captured. Drop one of {spell(self._view.hand)} by typing it."

    def read(self, line: str, about: str) -> str | Question:
        answer = typed_moves.read(self._view, line, about)
        return answer if isinstance(answer, Question) else str(answer)
