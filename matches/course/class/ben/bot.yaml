# A program. It runs in this folder.
command: python3 engine.py
