cimport cython
from libc cimport math

from cardcli.games.koltsina.core cimport board as rules
from cardcli.games.koltsina.core cimport card_sets as sets
from cardcli.games.koltsina.core.board cimport Board
from cardcli.games.koltsina.core.card_sets cimport Set

cdef double _HAND


@cython.final
cdef class Prize:
    cdef Set cards
    cdef list weights
    cdef int sides, won, lying
    cdef readonly int at_stake
    cdef int[4] counts
    cdef double matched
    cdef readonly double[6] terms

    cdef void look_at(self, Board board)
    @cython.locals(weights=list, weight=double)
    cdef double chance(self, int side) except -1
    cpdef double chance_on(self, Board board, int side) except -1


@cython.final
cdef class Evaluation:
    cdef readonly Prize cards, suit, two, ten
