"""A game of Koltsina in words: the table, what happened, and who won which point."""

from textwrap import fill, wrap

from cardcli.cards import CARD, PACK, RANKS, spell
from cardcli.engine.game import Display, Names, Question
from cardcli.games.koltsina import typed_moves
from cardcli.games.koltsina.robots import richest_first
from cardcli.games.koltsina.rules import (
    GOOD_TEN,
    HAND,
    POINTS,
    PileCounts,
    point_winners,
    side_counts,
)
from cardcli.games.koltsina.state import State, View
from cardcli.wording import counted, in_columns, wrapped


class KoltsinaDisplay(Display):
    """Shows one game of Koltsina to people, and reads their moves."""

    def __init__(self, state: State, names: Names) -> None:
        self.state = state
        self.names = names

    def table(self, seat: int | None) -> str:
        """Put the viewer at the bottom, with play going round by left, top and right (T8)."""
        own, *others = self._seats_from(seat)
        middle = max(self.width // 3, 12)
        indent = " " * middle
        cards = "  ".join(map(str, self.state.table))
        first_row, *more_rows = wrap(cards, self.width - middle) or ["(empty)"]
        lines = [self._heading(), *self._teams(seat or 0), *self._opponents(others, indent), ""]
        lines.append(f"{'Table:':>{middle - 2}}  {first_row}")
        lines += [indent + row for row in more_rows]
        lines.append("")
        lines += [indent[: max(self.width - len(row), 0)] + row for row in own]
        if seat is not None:
            hand = "  ".join(map(str, self.state.hands[seat]))
            lines.append(f"{'Your hand:':>{middle - 2}}  {hand}".rstrip())
        return wrapped("\n".join(lines), self.width)

    def _seats_from(self, viewer: int | None) -> list[list[str]]:
        """Return the lines for each seat, from the viewer's. Partners have no pile of their own."""
        count = len(self.names)
        seats = [((viewer or 0) + step) % count for step in range(count)]
        if not self.state.rules.teams:
            return [self.label(seat) for seat in seats]
        labels = [[self._holder(seat)] for seat in seats]
        if viewer is not None:
            labels[2] = [self._holder(seats[2], "partner, ")]
        return labels

    def _teams(self, first: int) -> list[str]:
        """Return each team's players and pile, from the seat `first`, and then a blank line."""
        if not self.state.rules.teams:
            return []
        names = [_short(name) for name in (*self.names[first:], *self.names[:first])]
        ours, theirs = side_names(names, 2)
        return [
            self._in_a_column(ours, self.pile(first)),
            self._in_a_column(theirs, self.pile(first + 1)),
            "",
        ]

    def _opponents(self, labels: list[list[str]], indent: str) -> list[str]:
        if len(labels) == 1:
            return labels[0]
        if self.width < 64:  # There is no room for two side by side.
            return [self._in_a_column(*label) for label in labels]
        left, top, right = labels
        gap = min(self.width - 32, 46)
        sides = [f"{near:{gap}}{far}" for near, far in zip(left, right, strict=True)]
        return [indent + line for line in top] + sides

    def _in_a_column(self, name: str, pile: str = "") -> str:
        if not pile:
            return name
        if len(name + pile) < self.width - 2:
            return f"{name}: {pile}"
        return f"{name}\n  {pile}"

    def table_in_short(self) -> str:
        return f"  Table: {spell(self.state.table) or '(empty)'}"

    def face_up(self) -> str:
        rows = [("Table", self.state.table), *zip(self.names, self.state.hands, strict=True)]
        lines = [f"  {name}: {spell(cards) or '(empty)'}" for name, cards in rows]
        return "\n".join([self._heading(), *self._teams(0), *lines])

    def unseen(self, seat: int | None) -> str:
        state = self.state
        seen = set(state.table).union(*state.piles)
        if seat is not None:
            seen.update(state.hands[seat])
        cards = [card for card in PACK if card not in seen]
        if not cards:
            return "You have seen every card."
        cells = []
        for rank, name in RANKS.items():
            left = [card for card in cards if card.rank == rank]
            cells.append(f"{name:>2}: {spell(left) or '-'}")
        heading = f"You have not seen {counted(len(cards), 'card')}:"
        return "\n".join([heading, *in_columns(cells, self.width, gap=2)])

    def _heading(self) -> str:
        deal = HAND * len(self.names)
        stock = len(self.state.stock)
        rounds = 48 // deal
        return f" Round {rounds - stock // deal} of {rounds}, {stock} in the stock ".center(
            self.width, "-"
        )

    def label(self, seat: int) -> list[str]:
        return [self._holder(seat), self.pile(seat)]

    def _holder(self, seat: int, role: str = "") -> str:
        return f"{_short(self.names[seat])} ({role}{len(self.state.hands[seat])} in hand)"

    def pile(self, seat: int) -> str:
        """Say what the seat has won. In a game with teams, that is what its team has won."""
        rules = self.state.rules
        sides = side_counts(self.state.piles, rules)
        cards, suit_cards, has_two, has_ten = sides[seat % len(sides)]
        good = [CARD["2" + rules.suit]] * has_two + [GOOD_TEN] * has_ten
        counts = f"{counted(cards, 'card')}, {counted(suit_cards, rules.scoring_suit[:-1])}"
        return f"{counts} {spell(good)}".strip()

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
        sides = side_names(self.names, count)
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


def _short(name: str) -> str:
    return name[:15] + "..." if len(name) > 18 else name


def side_names(names: Names, sides: int) -> list[str]:
    """A bot that holds both seats of a team is named once."""
    return [" and ".join(dict.fromkeys(names[side::sides])) for side in range(sides)]
