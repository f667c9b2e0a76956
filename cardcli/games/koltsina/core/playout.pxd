cimport cython

from cardcli.games.koltsina.core cimport board as rules
from cardcli.games.koltsina.core cimport card_sets as sets
from cardcli.games.koltsina.core.board cimport Board
from cardcli.games.koltsina.core.card_sets cimport Set
from cardcli.games.koltsina.core.greedy cimport Greedy

cpdef list shuffled(Set cards, draw)
@cython.locals(size=int, dealt=int)
cpdef list playout(Board board, hands, tuple stock, draw, Greedy greedy)
@cython.locals(luck=double, place=int)
cdef Set _random_move(Board board, draw) except 0
