"""How a game declares its house rules, once, for files, options, views and `list`."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields
from typing import Self, TypeVar, cast

from cardcli import parse
from cardcli.errors import BadInput
from cardcli.wording import brief

Value = bool | int | str
T = TypeVar("T", bound=Value)


def rule(default: T, meaning: str, *, among: Iterable[T] = (), most: int = 0, shown: str = "") -> T:
    """Declare a switch, a choice `among` a few values, or a whole number from 1 to `most`."""
    about = {"meaning": meaning, "among": among, "most": most, "shown": shown or spelled(default)}
    return field(default=default, metadata=about)


def spelled(value: object) -> str:
    return str(value).lower()


@dataclass(frozen=True)
class HouseRules(Mapping[str, Value]):
    """A game's house rules. Read one as `rules.teams` or as `rules["teams"]`."""

    @classmethod
    def read(cls, key: str, text: str) -> tuple[str, Value]:
        """Return the proper name and the value of a rule that was typed."""
        known = {each.name: each for each in fields(cls)}
        key = parse.one_of(key, "house rule", known)
        about = known[key].metadata
        kind = type(cast(Value, known[key].default))
        if about["among"]:
            return key, kind(parse.one_of(text, f"`{key}`", map(str, about["among"])))
        if kind is bool:
            return key, parse.flag(text, f"`{key}`")
        return key, parse.whole(text, f"`{key}`", 1, about["most"])

    @classmethod
    def of(cls, given: Mapping[str, object]) -> Self:
        if not hasattr(given, "items"):
            raise BadInput(
                f"house rules are a mapping of names to values, not {brief(repr(given))}"
            )
        return cls(**dict(cls.read(str(key), str(value)) for key, value in given.items()))

    def __getitem__(self, key: str) -> Value:
        value: Value = vars(self)[key]
        return value

    def __iter__(self) -> Iterator[str]:
        return iter(vars(self))

    def __len__(self) -> int:
        return len(vars(self))

    def __str__(self) -> str:
        return ", ".join(f"{key}={spelled(value)}" for key, value in self.items())


def changed_rules(rules: HouseRules, usual: HouseRules, but: str = "") -> list[str]:
    """Return the rules that differ from the usual ones, each as it is typed: `key=value`."""
    changed = [key for key in rules if rules[key] != usual[key] and key != but]
    return [f"{key}={spelled(rules[key])}" for key in changed]
