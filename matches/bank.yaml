# Three betting systems, each alone against the bank. docs/schtoss.md explains the result.
#   cardcli match matches/bank.yaml --show risk
name: Three betting systems
game: schtoss
games: 200
seed: 7
rules: {rounds: 30, purse: 1000, min_stake: 10}
players:
  - ../strategies/bold.py
  - ../strategies/martingale.py
  - flat
