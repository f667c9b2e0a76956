"""Plays a series of games at this terminal, for `cardcli play`."""
