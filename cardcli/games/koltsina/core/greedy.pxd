cimport cython

from cardcli.games.koltsina.core cimport board as rules
from cardcli.games.koltsina.core cimport card_sets as sets
from cardcli.games.koltsina.core.board cimport Board
from cardcli.games.koltsina.core.card_sets cimport Set


@cython.final
cdef class Greedy:
    cdef double[56] worth
    cdef int choices

    @cython.locals(noisy=Greedy, noise=double)
    cpdef Greedy with_noise(self, draw)
    cpdef double gain(self, Set move) noexcept
    @cython.locals(move=Set)
    cpdef Set richest(self, Set card, Set table) except? 0
    @cython.locals(place=int)
    cdef Set choose(self, Board board, double luck) except 0
    cpdef tuple kind(self, Set move)
    cdef list distinct(self, list moves)
    @cython.locals(move=Set)
    cpdef list shortlist(self, list moves, Set hand, int most)
