"""`cardcli play`: a series of games at this terminal."""
