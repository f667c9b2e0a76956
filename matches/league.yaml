# Every pair plays the same ten deals, once from each seat.
name: League
game: koltsina
games: 20
seed: 7
players:
  - ../strategies/counter.py
  - greedy
  - ../strategies/most_cards.py
  - random
