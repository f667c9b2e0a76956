"""One picture of a match: standings, the head-to-head grid, running totals and final purses."""

import io
import logging
import math
import os
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cardcli.engine.game import Chips
from cardcli.engine.referee import Outcome
from cardcli.errors import BadInput, missing_extra
from cardcli.output.screen import short_margin
from cardcli.stats.risk import Punter, Risks
from cardcli.stats.standings import Standing, Tally
from cardcli.system import terminal, writing
from cardcli.wording import brief, counted

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_POINTS = 500
_MOST_PLAYERS = 40
_MOST_LINES = 8  # more running totals cannot be told apart
_MOST_BARS = 80


def check_path(path: str) -> None:
    if Path(path).suffix.lower() not in (".png", ".svg"):
        raise BadInput(f"--plot writes PNG or SVG; end {path} with .png or .svg")
    writing.require_folder_of(path, "--plot")


def _import_matplotlib() -> None:
    # Jupyter names a back end that our Python may lack, and a file needs none.
    backend = os.environ.pop("MPLBACKEND", None)
    log = logging.getLogger("matplotlib")
    level = log.level
    log.setLevel(logging.ERROR)  # it would complain of a `matplotlibrc` that we do not use
    try:
        import_module("matplotlib.figure")
        import_module("matplotlib.style")
    except ImportError:
        raise missing_extra("--plot", "plot") from None
    finally:
        log.setLevel(level)
        if backend is not None:
            os.environ["MPLBACKEND"] = backend


class Plot:
    """Collects running totals as games arrive, then draws the picture."""

    def __init__(self) -> None:
        _import_matplotlib()
        self.totals: Counter[str] = Counter()
        self.history: list[tuple[int, Counter[str]]] = [(0, Counter())]
        self.games = 0
        self.stride = 1

    def add(self, outcomes: Iterable[Outcome]) -> None:
        for outcome in outcomes:
            self.totals.update(dict(zip(outcome.players, outcome.scores, strict=True)))
            self.games += 1
            if self.games % self.stride == 0 and len(self.totals) <= _MOST_PLAYERS:
                self.history.append((self.games, self.totals.copy()))
            if len(self.history) > _MOST_POINTS:  # thin it out, so that memory stays flat
                self.history = self.history[::2]
                self.stride = self.stride * 2

    def save(self, tally: Tally, risks: Risks | None, path: str) -> None:
        writing.save(path, self.drawn(tally, risks, Path(path).suffix.lower()[1:]))

    def drawn(self, tally: Tally, risks: Risks | None, kind: str) -> bytes:
        import matplotlib.style
        from matplotlib.figure import Figure

        standings = tally.standings()
        if not standings:
            raise BadInput("there is no game to plot; play some first")
        shown = standings[:_MOST_PLAYERS]
        names = [row.player for row in shown]
        unit = "chips" if tally.banking else "points"
        punters = {}
        if risks:
            punters = {
                row.player: risks.punters[row.player] for row in risks.rows()[:_MOST_PLAYERS]
            }
        heights = {"standings": 3 + 0.26 * len(names)}  # of each part, in inches
        if len(standings) <= _MOST_LINES:
            heights["totals"] = 3.6
        if punters:
            heights["purses"] = 2.6 + 0.4 * len(punters)
        # Names are text, never TeX; an SVG keeps them as text for the viewer's fonts to draw.
        style: Any = {"text.parse_math": False, "svg.fonttype": "none", "svg.hashsalt": "cardcli"}
        if kind == "png":
            style["font.family"] = _fonts_for(
                list(dict.fromkeys([*names, *punters, *tally.field.references]))
            )
        # "default" sets aside the user's `matplotlibrc`.
        with matplotlib.style.context(["default", style]), warnings.catch_warnings(action="ignore"):
            size = 11 + len(names) / 5, sum(heights.values())
            figure: Any = Figure(size, layout="constrained")
            rows = figure.subfigures(len(heights), squeeze=False, height_ratios=[*heights.values()])
            parts = dict(zip(heights, rows.flat, strict=True))
            if "totals" in parts:
                self._running_totals(parts["totals"].subplots(), names, unit)
            if risks and punters:
                _final_purses(parts["purses"].subplots(), punters, risks.chips)
            title = counted(self.games, "game")
            if shown != standings:
                title += f", the best {len(shown)} of {len(standings)}"
            figure.suptitle(title, fontweight="bold")
            if punters and _punters_met_only_the_bank(tally, punters):
                _standings(parts["standings"].subplots(), shown, unit)
            else:
                left, right = parts["standings"].subplots(1, 2, sharey=True, width_ratios=[2, 3])
                _standings(left, shown, unit)
                _grid(right, names, tally, unit)
            picture = io.BytesIO()
            figure.savefig(picture, format=kind, dpi=100, metadata={"Date": None})
        return picture.getvalue()

    def _running_totals(self, axes: "Axes", names: list[str], unit: str) -> None:
        history = [*self.history, (self.games, self.totals)]
        games = [games for games, _ in history]
        lines = [
            axes.plot(games, [totals[name] for _, totals in history], color=_colour(place))[0]
            for place, name in enumerate(names)
        ]
        axes.set(title="Running total", xlabel="games played", ylabel=unit, xlim=(0, self.games))
        axes.locator_params(integer=True)
        axes.grid(alpha=0.3)
        # Labels given this way may start with an underscore, which otherwise hides them.
        legend = axes.legend(
            lines,
            ["?"] * len(lines),
            loc="upper left",
            bbox_to_anchor=(1, 1),
            fontsize="small",
            frameon=False,
        )
        for text, label in zip(legend.get_texts(), _labels(names), strict=True):
            text.set_text(label)


def _punters_met_only_the_bank(tally: Tally, punters: dict[str, Punter]) -> bool:
    """Their margins would then only be twice their means, which misleads."""
    return not any(a in punters and b in punters for a, b in tally.margins)


def _fonts_for(names: list[str]) -> list[str]:
    """Return the usual font, and any others that these names need."""
    from matplotlib import font_manager

    families = []
    missing = {ord(letter) for letter in "a".join(names) if letter.isprintable()}
    fonts = [
        font for font in font_manager.fontManager.ttflist if "last resort" not in font.name.lower()
    ]
    fonts.sort(key=lambda font: (font.name != "DejaVu Sans", font.style != "normal"))
    for font in fonts:
        if not missing:
            break
        with suppress(OSError, RuntimeError):
            found = missing & font_manager.get_font(font.fname).get_charmap().keys()
            if found:
                families.append(font.name)
                missing -= found
    lacking = [name for name in names if missing & set(map(ord, name))]
    if lacking:
        terminal.warn(
            f"no font here can draw {brief(', '.join(lacking))}, so the PNG shows boxes; "
            "install a font for those letters, or plot to an .svg file"
        )
    return list(dict.fromkeys(["DejaVu Sans", *families]))


def _colour(place: int) -> str:
    return f"C{place % 10}"


def _labels(names: Sequence[str]) -> list[str]:
    """Long names lose their middle, unless only that tells them apart."""
    whole = [re.sub("[\ufffe\uffff]", "?", name) for name in names]  # XML does not allow these
    short = [name if len(name) <= 26 else f"{name[:15]}…{name[-10:]}" for name in whole]
    return [cut if short.count(cut) == 1 else name for name, cut in zip(whole, short, strict=True)]


def _standings(axes: "Axes", rows: list[Standing], unit: str) -> None:
    for place, row in enumerate(rows):
        spread = None
        if row.mean_low is not None and row.mean_high is not None:
            spread = [[row.mean - row.mean_low], [row.mean_high - row.mean]]
        axes.errorbar(row.mean, place, xerr=spread, fmt="o", capsize=3, color=_colour(place))
    axes.set_yticks(range(len(rows)), _labels([row.player for row in rows]))
    title = "Standings"
    if any(row.mean_low is not None for row in rows):
        title += ", with 95% intervals"
    axes.set(title=title, xlabel=f"{unit} a game")
    axes.grid(alpha=0.3)


def _final_purses(axes: "Axes", punters: dict[str, Punter], chips: Chips) -> None:
    """Draw a histogram for each punter. Its ruins have a red bar of their own, left of 0."""
    purses = {chips.purse}
    for punter in punters.values():
        purses.update(punter.purses)
    # Flat stakes leave purses that are two stakes apart. Bars of another width would be uneven.
    step = 2 * chips.least
    width = step * (1 + (max(purses) - min(purses)) // (step * _MOST_BARS))
    for place, punter in enumerate(punters.values()):
        bars: Counter[int] = Counter()
        for purse, games in punter.purses.items():
            bars[purse // width if purse else -1] += games
        tallest = max(bars.values())
        axes.bar(
            [float(bar * width) for bar in bars],
            [-max(0.8 * games / tallest, 0.06) for games in bars.values()],  # One game must show.
            float(width),
            bottom=place + 0.4,
            align="edge",
            color=["firebrick" if bar < 0 else "steelblue" for bar in bars],
        )
        axes.axhline(place + 0.4, color="grey", linewidth=0.5)
    axes.set_yticks(range(len(punters)), _labels(list(punters)))
    ruined = [f"{punter.ruined():.2%} ruined" for punter in punters.values()]
    axes.secondary_yaxis("right").set_yticks(range(len(punters)), ruined)
    axes.axvline(chips.purse, color="black", linestyle="dashed", linewidth=0.8)
    axes.set(
        title="Final purses (red: ruined; dashed: at the start; each row has its own scale)",
        xlabel="chips at the end of a game",
        ylim=(len(punters) - 0.5, -0.5),
    )
    axes.ticklabel_format(axis="x", useOffset=False)
    axes.grid(axis="x", alpha=0.3)


def _grid(axes: "Axes", names: list[str], tally: Tally, unit: str) -> None:
    met = {(row.player, row.opponent): row for row in tally.head_to_head()}
    opponents = [
        name for name in tally.opponents() if name in names or name in tally.field.references
    ] or names
    margins = [[met[a, b].margin if (a, b) in met else math.nan for b in opponents] for a in names]
    most = max((abs(row.margin) for row in met.values()), default=0) or 1
    image = axes.imshow(
        margins, cmap="RdBu", vmin=-most, vmax=most, aspect="auto", interpolation="none"
    )
    axes.figure.colorbar(image, ax=axes, label=f"{unit} a game")
    axes.set_xticks(
        range(len(opponents)), _labels(opponents), rotation=35, ha="right", size="small"
    )
    axes.set_title("Margin of row over column")
    # Sizes are in points. The grid has 0.42 of the width, and a digit is 0.75 of its size wide.
    cell_width = 0.42 * 72 * axes.figure.bbox.width / axes.figure.dpi / len(opponents)
    size = min(cell_width / (0.75 * len(short_margin(most, most))), 10)
    if len(names) > 24 or size < 5:  # no room for figures
        return
    axes.set_title("Margin of row over column (in heavy type: beyond the noise)")
    for row, player in enumerate(names):
        for column, opponent in enumerate(opponents):
            if (player, opponent) in met:
                margin = met[player, opponent].margin
                clear = met[player, opponent].is_clear
                axes.text(
                    column,
                    row,
                    short_margin(margin, most),
                    ha="center",
                    va="center_baseline",
                    size=size,
                    weight="bold" if clear else "normal",
                    color="white" if abs(margin) > 0.6 * most else "black",
                )
