"""`stats`: the tables of a person's own games, and what they show."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean

from cardcli import games
from cardcli.coach.decisions import by_kind
from cardcli.coach.history import History, Summary
from cardcli.games.koltsina.judging.judgement import percent
from cardcli.games.koltsina.judging.reasons import KINDS
from cardcli.output.formats import Row
from cardcli.wording import counted

Table = tuple[Sequence[str], list[Row]]
_RECENT = 10  # games
_OUTGROWN = 7  # wins among them


def _reviewed(summaries: Sequence[Summary]) -> list[float]:
    return [each.chance_lost for each in summaries if each.chance_lost is not None]


def results(history: History) -> Table:
    tables = defaultdict(list)
    for each in history.counted():
        tables[each.game, each.against, each.layout].append(each)
    rows: list[Row] = []
    for table, played in sorted(tables.items()):
        counts = Counter(each.result for each in played)
        losses = len(played) - counts["win"] - counts["draw"]
        lost = round(fmean(known), 3) if (known := _reviewed(played)) else None
        rows.append((*table, len(played), counts["win"], counts["draw"], losses, lost))
    return ("game", "against", "table", "games", "wins", "draws", "losses", "chance_lost"), rows


def each_game(history: History) -> Table:
    """Each game has numbers of its own, so that they are those of `review --last`."""
    numbers = Counter[str]()
    counting = set(map(id, history.counted()))
    rows: list[Row] = []
    for each in reversed(history.games):
        numbers[each.game] += 1
        day = each.file[:10] if each.file[4:5] == "-" else None
        about = numbers[each.game], each.game, day, each.against, each.result, each.score
        rows.append((*about, "yes" if id(each) in counting else "no", each.chance_lost))
    return ("number", "game", "date", "against", "result", "score", "counts", "chance_lost"), rows


def _kinds(history: History) -> list[tuple[str, int, float]]:
    found = by_kind((m.kind, m.chance_lost) for each in history.games for m in each.mistakes)
    count = len(_reviewed(history.games))
    return [(kind, moves, lost / count) for kind, moves, lost in found]


def kinds(history: History) -> Table:
    return ("kind", "moves", "chance_lost"), list(_kinds(history))


TABLES = {"results": results, "games": each_game, "kinds": kinds}


def score_line(history: History) -> str:
    """After a game: the results so far at a table with the same players."""
    last = history.games[-1]
    counting = history.counted()
    alike = [each for each in counting if (each.table, each.person) == (last.table, last.person)]
    counts = Counter(each.result for each in alike)
    how = "in teams with" if last.layout == "teams" else "against"
    line = f"{last.person} {how} {last.against}: {counts['win']}–{counts['loss']}"
    line += f", with {counted(counts['draw'], 'draw')}" if counts["draw"] else ""
    if last.helped:
        return f"{line} (this game had help, so it does not count)"
    if counting[-1:] != [last]:
        return f"{line} (you have played these cards before, so this does not count)"
    return f"{line}\n{next_level(history) if last.result == 'win' else ''}".strip()


def remarks(history: History) -> Iterator[str]:
    if left_out := len(history.games) - len(history.counted()):
        yield f"Not counted: {counted(left_out, 'game')} with help, or on cards seen before."
    if lost := _reviewed(history.games):
        yield _trend(lost)
    if rows := _kinds(history):
        kind, count, cost = max(rows, key=lambda row: row[1])
        yield (
            f"Your commonest mistake: {kind} ({counted(count, 'move')}, {percent(cost)} of a win "
            f"a game). {KINDS.get(kind, '')} `cardcli practice` sets your worst positions again."
        )
    for name in games.names():
        nets = [each.score for each in history.games if each.game == name]
        if nets and games.find(name).has_bank:
            yield f"{name.title()}: your net is {sum(nets):+,} over {counted(len(nets), 'game')}."
    if advice := next_level(history):
        yield advice


def _trend(lost: Sequence[float]) -> str:
    size = min(len(lost) // 2, _RECENT)
    if size < 2:
        return f"You give away {percent(fmean(lost))} of a win a game."
    recent, before = fmean(lost[-size:]), fmean(lost[-2 * size : -size])
    return (
        f"You gave away {percent(recent)} of a win a game in your last {size} games, "
        f"and {percent(before)} in the {size} before."
    )


def next_level(history: History) -> str:
    """If the person has outgrown the level of their last two-seat game against one."""
    duels = [
        each
        for each in history.counted()
        if each.layout == "2 seats" and each.against in games.find(each.game).levels.values()
    ]
    if not duels:
        return ""
    last = duels[-1]
    levels = games.find(last.game).levels
    harder = list(levels)[list(levels.values()).index(last.against) + 1 :]
    recent = [each.result for each in duels if each.against == last.against][-_RECENT:]
    if not harder or recent.count("win") < _OUTGROWN:
        return ""
    return (
        f"You won {recent.count('win')} of your last {len(recent)} games against {last.against}. "
        f"Try `cardcli play {last.game} --level {harder[0]}`."
    )
