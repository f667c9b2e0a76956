# Three punters against one bank. `seats` counts the croupier.
name: The bank
game: schtoss
seats: 4
games: 40
seed: 7
rules: {rounds: 20, pack: 36}
croupier: ../strategies/careful_croupier.py
players:
  - ../strategies/martingale.py
  - flat
  - random
