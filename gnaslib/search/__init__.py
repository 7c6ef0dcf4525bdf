"""Strategies behind one ask/tell interface, the trial scheduler, its workers and the journal."""
