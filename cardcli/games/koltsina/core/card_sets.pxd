from libc.stdint cimport uint64_t

ctypedef uint64_t Set


cdef inline Set only(int number) noexcept:
    return <Set>1 << number


cdef inline int count(Set cards) noexcept:
    # This adds up the bits in twos, then in fours, then in eights, and then adds the eight sums.
    cards -= cards >> 1 & 0x5555555555555555ULL
    cards = (cards & 0x3333333333333333ULL) + (cards >> 2 & 0x3333333333333333ULL)
    cards = (cards + (cards >> 4)) & 0x0F0F0F0F0F0F0F0FULL
    return cards * 0x0101010101010101ULL >> 56


cdef inline int number(Set card) noexcept:
    return count(card - 1)


cdef inline int rank(Set card) noexcept:
    return number(card) // 4
