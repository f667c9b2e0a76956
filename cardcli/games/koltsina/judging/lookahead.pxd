cimport cython

from cardcli.games.koltsina.core cimport card_sets as sets
from cardcli.games.koltsina.core.board cimport Board
from cardcli.games.koltsina.core.card_sets cimport Set
from cardcli.games.koltsina.core.greedy cimport Greedy
from cardcli.games.koltsina.expert.evaluation cimport Evaluation
from cardcli.games.koltsina.judging cimport outlook as outlooks
from cardcli.games.koltsina.judging.outlook cimport Outlook


@cython.final
cdef class Trial:
    cdef Outlook total
    cdef readonly list won, follow_ups
    cdef readonly int last_captures

    cdef void add(self, Trial other)


@cython.final
cdef class Lookahead:
    cdef int seat, planned
    cdef bint is_last_round
    cdef Greedy greedy
    cdef Evaluation evaluation
    cdef readonly list guesses
    cdef list repliers

    @cython.locals(guess=Board, each=Trial)
    cpdef Trial trial(self, move)
    @cython.locals(move=Set, capturing=Set, trial=Trial, trials=list)
    cdef void _try(self, Board board, Greedy replies, dict by_options)
    cdef list _options(self, Board board, bint may_decline)
    cdef void _play_out(self, Board board, Greedy replies, Trial trial)
    cdef Board _best_ending(self, Board board)


cpdef double _worth(Trial trial) except -1
