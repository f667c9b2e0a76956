cimport cython

from cardcli.games.koltsina.core cimport board as rules
from cardcli.games.koltsina.core cimport card_sets as sets
from cardcli.games.koltsina.core.board cimport Board
from cardcli.games.koltsina.core.card_sets cimport Set
from cardcli.games.koltsina.core.greedy cimport Greedy

@cython.locals(greedy=Greedy, made=Set, table=Set)
cpdef dict hand_odds(view)


@cython.final
cdef class _Dealer:
    cdef int seat, size
    cdef list shares, pack

    cdef Set deal(self, Set dealt, draw) except? 0
    @cython.locals(cards=Set, luck=double, share=double)
    cdef void _new_pack(self, draw)


@cython.final
cdef class Guesser:
    cdef object draw
    cdef int stock
    cdef Board known
    cdef list dealers

    @cython.locals(dealer=_Dealer)
    cpdef Board guess(self)
