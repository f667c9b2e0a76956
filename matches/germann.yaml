# The end of Pushkin's The Queen of Spades. To see it card by card:
#   cardcli match matches/germann.yaml --record germann.jsonl
#   cardcli replay germann.jsonl
name: Germann's three nights
game: schtoss
seed: 1833
deck: ../seeds/germann.deck
rules: {rounds: 3, purse: 47000, bank: 1000000}
croupier: {name: Chekalinsky, strategy: house}
players:
  - {name: Germann, strategy: ../strategies/germann.py}
