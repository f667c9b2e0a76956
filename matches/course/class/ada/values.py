import json
from pathlib import Path

BONUS = json.loads(Path(__file__).with_name("bonus.json").read_text())


def worth(card):
    return 1 + BONUS.get(card.suit, 0) + BONUS.get(str(card), 0)
