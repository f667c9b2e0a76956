# With `marks`, hand-ins play in the sandbox. No seed is given, so that nobody can guess the cards.
name: $title bots
game: $game
games: 100        # against each reference; more games narrow the intervals
players: [class/*/]
against: [random, $filler, $opponent]
max_faults: 25%   # past this share of its games, a bot forfeits the rest
# No points at a margin of `from` or less, all at `to` or more, and a straight line between.
marks:
  - {against: random, from: 0, to: 3, points: 40}
  - {against: $filler, from: -1, to: 1, points: 40}
  - {against: $opponent, from: -2, to: 0, points: 20}
