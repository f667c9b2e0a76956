cimport cython

from cardcli.games.koltsina.core.board cimport Board
from cardcli.games.koltsina.core.greedy cimport Greedy

cdef int MANY

cdef int _value_of(int lead, int points) noexcept


@cython.final
cdef class _Solver:
    cdef int seat, work, step
    cdef Greedy greedy

    cdef int value(self, Board board, int low, int high) except -1
