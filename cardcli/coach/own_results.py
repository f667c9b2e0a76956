"""Sums up a person's own games, in the rows and remarks of `cardcli stats`."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean

from cardcli import games
from cardcli.coach.decisions import KindTotal, by_kind
from cardcli.coach.history import History, Summary
from cardcli.games.koltsina.judging.reasons import KINDS
from cardcli.output.formats import Row
from cardcli.wording import counted

ColumnsAndRows = tuple[Sequence[str], list[Row]]
_RECENT = 10  # games
_OUTGROWN = 7  # wins among them


def _chances_lost(summaries: Sequence[Summary]) -> list[float]:
    """Return the chance that was lost in each game that has a review."""
    return [each.chance_lost for each in summaries if each.chance_lost is not None]


def results(history: History) -> ColumnsAndRows:
    """Return a row for each game, set of opponents and layout."""
    groups = defaultdict(list)
    for each in history.counted():
        groups[each.game, each.against, each.layout].append(each)
    rows: list[Row] = []
    for group, played in sorted(groups.items()):
        counts = Counter(each.result for each in played)
        losses = len(played) - counts["win"] - counts["draw"]
        known = _chances_lost(played)
        lost = round(fmean(known), 3) if known else None
        rows.append((*group, len(played), counts["win"], counts["draw"], losses, lost))
    return ("game", "against", "table", "games", "wins", "draws", "losses", "chance_lost"), rows


def each_game(history: History) -> ColumnsAndRows:
    """Return a row for each game played. Koltsina's are numbered apart, as in `review --last`."""
    numbers = Counter[str]()
    counting = {id(each) for each in history.counted()}
    rows: list[Row] = []
    for each in reversed(history.games):
        numbers[each.game] += 1
        day = each.file[:10] if each.file[4:5] == "-" else None  # Our own names start with it.
        counts = "yes" if id(each) in counting else "no"
        about = numbers[each.game], each.game, day, each.against
        rows.append((*about, each.result, each.score, counts, each.chance_lost))
    return ("number", "game", "date", "against", "result", "score", "counts", "chance_lost"), rows


def _kinds(history: History) -> list[KindTotal]:
    """Return each kind of mistake, with the chance that it loses in an average game."""
    losses = []
    for game in history.games:
        losses += [(mistake.kind, mistake.chance_lost) for mistake in game.mistakes]
    reviewed = len(_chances_lost(history.games))
    return [KindTotal(kind, moves, lost / reviewed) for kind, moves, lost in by_kind(losses)]


def kinds(history: History) -> ColumnsAndRows:
    return KindTotal._fields, list(_kinds(history))


TABLES = {"results": results, "games": each_game, "kinds": kinds}


def score_line(history: History) -> str:
    """Return the results so far against the players of the last game."""
    last = history.games[-1]
    counting = history.counted()
    alike = [each for each in counting if (each.table, each.person) == (last.table, last.person)]
    counts = Counter(each.result for each in alike)
    line = f"{_who_met(last)}: {counts['win']}–{counts['loss']}"
    if counts["draw"]:
        line += f", with {counted(counts['draw'], 'draw')}"
    if last.helped:
        return f"{line} (this game had help, so it does not count)"
    if counting[-1:] != [last]:
        return f"{line} (you have played these cards before, so this does not count)"
    if last.result == "win":
        line += f"\n{next_level(history)}"
    return line.strip()


def _who_met(game: Summary) -> str:
    """In teams, one of the others is the person's partner, so they are not all opponents."""
    if game.layout != "teams":
        return f"{game.person} against {game.against}"
    whose = "Your" if game.person == "You" else f"{game.person}'s"
    return f"{whose} team, at a table with {game.against}"


def remarks(history: History) -> Iterator[str]:
    left_out = len(history.games) - len(history.counted())
    if left_out:
        yield f"Not counted: {counted(left_out, 'game')} with help, or on cards seen before."
    costly = [len(each.mistakes) for each in history.games if each.chance_lost is not None]
    if costly:
        yield _trend(costly)
    totals = _kinds(history)
    if totals:
        kind, count, _ = max(totals, key=lambda each: each.moves)
        yield (
            f"Your commonest mistake: {kind} ({counted(count, 'move')}). "
            f"{KINDS.get(kind, '')} `cardcli practice` sets your worst positions again."
        )
    for name in sorted({each.game for each in history.games}):
        nets = [each.score for each in history.games if each.game == name]
        if games.find(name).has_bank:
            yield f"{name.title()}: your net is {sum(nets):+,} over {counted(len(nets), 'game')}."
    advice = next_level(history)
    if advice:
        yield advice


def _trend(costly: Sequence[int]) -> str:
    """`costly` has the number of moves with a grade in each game, oldest first."""
    size = min(len(costly) // 2, _RECENT)
    if size < 2:
        return f"You make {fmean(costly):.1f} costly moves a game."
    recent = fmean(costly[-size:])
    before = fmean(costly[-2 * size : -size])
    return (
        f"You made {recent:.1f} costly moves a game in your last {size} games, "
        f"and {before:.1f} in the {size} before."
    )


def next_level(history: History) -> str:
    """Suggest a harder level if the person has outgrown the last that they met at two seats."""
    duels = [
        each
        for each in history.counted()
        if each.layout == "2 seats" and each.against in games.find(each.game).levels.values()
    ]
    if not duels:
        return ""
    last = duels[-1]
    levels = games.find(last.game).levels
    place = list(levels.values()).index(last.against)
    harder = list(levels)[place + 1 :]
    recent = [each.result for each in duels if each.against == last.against][-_RECENT:]
    if not harder or recent.count("win") < _OUTGROWN:
        return ""
    return (
        f"You won {recent.count('win')} of your last {len(recent)} games against {last.against}. "
        f"Try `cardcli play {last.game} --level {harder[0]}`."
    )
