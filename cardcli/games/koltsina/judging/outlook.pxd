cimport cython

from cardcli.games.koltsina.core.board cimport Board
from cardcli.games.koltsina.expert.evaluation cimport Evaluation, Prize

cdef double POINTS_IN_A_WIN


@cython.final
cdef class Outlook:
    cdef readonly double chance, points
    cdef readonly double[4] prizes

    cpdef double worth(self) except -1
    cdef void add(self, Outlook other) noexcept
    cdef Outlook divided_by(self, int count)


cdef double worth_of_ending(Board board, int side) except -1
cdef Outlook at_the_end(Board board, int side)
cdef Outlook between_rounds(Board board, int side, Evaluation evaluation)
@cython.locals(chance=double)
cdef list _chances(Prize prize, Board board, bint may_tie)
@cython.locals(
    a=double, b=double, c=double, x=double, y=double, z=double,
    has_cards=double, most_cards=double, nobody=double,
)
cpdef Outlook from_prizes(int side, list cards, list suit, list two, list ten)
