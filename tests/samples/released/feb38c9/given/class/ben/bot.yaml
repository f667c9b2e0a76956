command: python3 engine.py
ignore: [notes.txt]
