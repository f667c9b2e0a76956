"""The seating rules with no I/O, under any sequence of comings and goings."""

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from cardcli.lobby.seating import Seating

PEOPLE = st.sampled_from("ABCDEFG")


class Evening(RuleBasedStateMachine):
    @initialize(kind=st.sampled_from(["two", "four", "teams", "bank"]))
    def open(self, kind):
        self.kind, self.capacity = kind, {"two": 2, "bank": 3}.get(kind, 4)
        self.size = {"teams": lambda n: 4, "bank": lambda n: n}.get(kind, lambda n: n + n % 2)
        self.table = Seating(self.capacity, self.size, kind == "teams", kind == "bank")
        self.asked = []  # for a seat, in order

    def begin(self):
        playing = self.table.begin()
        seated = self.asked[: self.capacity]
        assert sorted(filter(None, playing)) == sorted(seated)  # T4
        assert len(playing) == (self.size(len(seated)) if seated else 0)  # T7
        if self.kind == "teams" and len(seated) == 2:
            assert playing[0::2] == [None, None] or playing[1::2] == [None, None]

    @rule(person=PEOPLE)
    def sit(self, person):
        if person not in self.asked:
            before = list(self.table.playing)
            self.asked.append(person)
            restart = self.table.sit(person)
            assert restart == (
                not before or (None in before and self.kind != "bank")
            )  # T3, T4, T10
            if restart:
                self.begin()

    @rule(person=PEOPLE)
    def watch(self, person):
        if person not in self.table.everyone:
            self.table.watch(person)

    @rule(person=PEOPLE)
    def leave_or_run_out_of_time(self, person):
        if person in self.table.everyone:
            was_playing = person in self.table.playing
            self.asked = [other for other in self.asked if other != person]
            restart = self.table.leave(person)
            assert restart == (was_playing and self.kind != "bank")  # T9, T10
            if restart or not any(self.table.playing):
                self.begin()

    @precondition(lambda self: self.table.playing)
    @rule()
    def finish_a_game(self):
        before, group = list(self.table.playing), list(self.table.group)
        self.table.finish()
        self.begin()
        if self.table.group == group and self.kind != "bank":
            assert self.table.playing == before[1:] + before[:1]  # K3

    @invariant()
    def everyone_is_in_one_place(self):
        table = self.table
        assert len(set(table.everyone)) == len(table.everyone)
        assert table.seated + table.queue == self.asked
        assert set(filter(None, table.playing)) <= set(table.seated)  # T5


TestEvening = Evening.TestCase
TestEvening.settings = settings(max_examples=60, stateful_step_count=40)
