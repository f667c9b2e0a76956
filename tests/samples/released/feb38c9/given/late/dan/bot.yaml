command: python3 engine.py
