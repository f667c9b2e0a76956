"""A person, a strategy file and a program, behind one interface."""
