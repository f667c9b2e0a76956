"""A game of Koltsina in words: the table, what happened, and who won which point."""

from textwrap import fill, wrap

from cardcli.cards import CARD, spell
from cardcli.engine.game import Display, Names, Question
from cardcli.games.koltsina import typed_moves
from cardcli.games.koltsina.robots import WORTH, gain
from cardcli.games.koltsina.rules import (
    GOOD_TEN,
    HAND,
    POINTS,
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
        """T8: the viewer at the bottom, and play going round by left, top and right."""
        state = self.state
        seats = len(self.names)
        bottom = seat or 0
        own, left, *others = (self.label((bottom + step) % seats) for step in range(seats))
        lines = [self._heading()]
        width = self.width
        middle = max(width // 3, 12)
        right = max(min(width - 32, 46), 1)
        if others and width < 64:  # no room for two side by side
            lines += [
                f"{name}: {pile}" if len(name + pile) < width - 2 else f"{name}\n  {pile}"
                for name, pile in (left, *others)
            ]
        else:
            lines += [" " * middle + line for line in others[0]] if others else []
            for near, far in zip(left, others[1] if others else ["", ""], strict=True):
                lines.append(f"{near:{right}}{far}".rstrip())
        table = wrap("  ".join(map(str, state.table)), width - middle) or ["(empty)"]
        lines += ["", f"{'Table:':>{middle - 2}}  {table[0]}"]
        lines += [
            *(" " * middle + row for row in table[1:]),
            "",
            *(" " * middle + row for row in own),
        ]
        if seat is not None:
            hand = "  ".join(map(str, state.hands[seat]))
            lines.append(f"{'Your hand:':>{middle - 2}}  {hand}".rstrip())
        return "\n".join(lines)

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
        name = name if len(name) <= 18 else name[:15] + "..."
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
        if self.round_ended():
            told += "\nNew hands were dealt" + (
                "." if self.state.stock else ", the last of the game."
            )
        return told

    def result(self) -> str:
        state = self.state
        names = self.names
        rules = self.state.rules
        lines = []
        if state.last_capturer is not None:
            captured = {
                card for _, move in state.log if move.take for card in (move.card, *move.take)
            }
            if left := [card for card in state.piles[state.last_capturer] if card not in captured]:
                last = names[state.last_capturer]
                lines.append(
                    fill(f"The table's {spell(left)} went to {last}, last to capture.", self.width)
                )
        piles_by_side = side_counts(state.piles, rules)
        sides = [
            " and ".join(dict.fromkeys(names[side :: len(piles_by_side)]))
            for side in range(len(piles_by_side))
        ]
        prizes = ["Most cards", f"Most {rules.scoring_suit}", f"2{rules.suit}", "10D"]
        for part, (prize, side) in enumerate(
            zip(prizes, point_winners(piles_by_side), strict=True)
        ):
            counts = " to ".join(
                map(str, sorted((each[part] for each in piles_by_side), reverse=True))
            )
            to, counts = ("nobody", f"a tie, {counts}") if side is None else (sides[side], counts)
            why = f" ({counts})" if part < 2 else ""
            lines.append(f"  {prize + ':':13}{counted(POINTS[part], 'point'):9}for {to}{why}")
        lines += [
            f"  {sides[seat % len(sides)]} forfeited, so scores 0" for seat in state.forfeited
        ]
        return "\n".join(
            [*lines, "Score: " + ", ".join(map("{} {}".format, sides, state.scores()))]
        )

    @property
    def _view(self) -> View:
        return self.state.view(self.state.turn or 0)

    def question(self) -> str:
        return f"Your move [{spell(self._view.hand)}]"

    def numbered_moves(self) -> list[str]:
        worth = WORTH[self.state.rules.suit]
        captures = [move for move in self.state.moves() if move.take]
        return list(map(str, sorted(captures, key=lambda move: -gain(move, worth))))

    def other_moves(self) -> str:
        return f"Nothing can be captured. Drop one of {spell(self._view.hand)} by typing it."

    def read(self, line: str, about: str) -> str | Question:
        answer = typed_moves.read(self._view, line, about)
        return answer if isinstance(answer, Question) else str(answer)
