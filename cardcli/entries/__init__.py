"""Who plays: reading an entry, naming it, and telling whether its code has changed."""
