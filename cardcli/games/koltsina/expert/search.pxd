cimport cython

from cardcli.games.koltsina.core cimport card_sets as sets
from cardcli.games.koltsina.core.board cimport Board
from cardcli.games.koltsina.core.card_sets cimport Set
from cardcli.games.koltsina.core.greedy cimport Greedy
from cardcli.games.koltsina.expert.evaluation cimport Evaluation
from cardcli.games.koltsina.expert.inference cimport Guesser

cdef int FOLLOW_UPS, STEP


@cython.final
cdef class Candidate:
    cdef readonly object move
    cdef Set cards
    cdef int tests
    cdef dict totals

    @cython.locals(totals=list)
    cdef void add(self, tuple played, list values)


@cython.final
cdef class Search:
    cdef object view, draw
    cdef int seat, win, guesses
    cdef long long work
    cdef bint foresight, is_last_round
    cdef Greedy greedy
    cdef Guesser guesser
    cdef Evaluation evaluation

    @cython.locals(candidate=Candidate)
    cdef void _test(self, list candidates, int guesses)
    @cython.locals(move=Set)
    cdef void _try(self, Candidate candidate, Board board, Greedy replies)
    cdef list _options(self, Board board)
    cdef void _play_greedily(self, Board board, Greedy replies)
    cdef double _play_out(self, Board board, Greedy replies) except -1
    cdef double _value(self, Board board) except -1
