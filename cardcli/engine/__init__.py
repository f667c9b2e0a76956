"""What every game shares: its interface, its referee and a person's turn. There is no I/O here."""
