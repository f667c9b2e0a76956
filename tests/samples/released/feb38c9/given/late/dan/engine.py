"""Speaks the line protocol, as a bot in any language would."""

import json
import sys

for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        print("ready", flush=True)
    elif message["type"] == "move":
        print(message["id"], max(message["view"]["moves"], key=len), flush=True)
