"""Which results a config asks for, what they are named and what they cost. It trains nothing."""
