# Every pair plays the same 20 deals, once from each seat.
name: League
game: koltsina
games: 40
seed: 7
players:
  - ../strategies/counter.py
  - greedy
  - ../strategies/most_cards.py
  - random
