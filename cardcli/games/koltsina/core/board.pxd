cimport cython

from cardcli.games.koltsina.core cimport card_sets as sets
from cardcli.games.koltsina.core.card_sets cimport Set

cdef int NOBODY
cdef int[4] _POINTS
cdef Set WHOLE_PACK
cdef Set[14] OF_RANK, NEEDED, _STARTS_A_SUM

@cython.locals(found=Set, card=int)
cpdef Set as_set(cards) except? 0
cpdef list captures(Set hand, Set table)
cdef void _add_sums(list found, Set chosen, int total, Set table)
cdef void _put_longest_first(list moves, int first)
@cython.locals(move=Set)
cdef Set droppable(Set hand, list its_captures, bint must_capture) except? 0
cdef list drops(Set cards)
cdef list legal_moves(Set hand, Set table, bint must_capture)
cpdef tuple legal_moves_as(objects, hand, Set table, bint must_capture)


@cython.final
cdef class Board:
    cdef readonly int seats, sides, turn, last_side
    cdef readonly bint must_capture
    cdef readonly Set table
    cdef readonly Set[4] prizes, hands, won
    cdef readonly int[4] scores

    @cython.locals(board=Board)
    cdef Board copy(self)
    cpdef void deal(self, int seat, cards)
    cpdef Set hand(self) noexcept
    cdef int turns_left(self) noexcept
    cpdef list moves(self)
    cpdef void play(self, Set move)
    cpdef Board after(self, Set move)
    cpdef void finish(self)
    cdef double share_of_the_win(self, int side) except -1
    cdef int winner(self, Set cards) noexcept
