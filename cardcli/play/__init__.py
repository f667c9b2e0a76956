"""`cardcli play`: a series of games at this terminal, and the folder that keeps them."""
