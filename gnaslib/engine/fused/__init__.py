"""The CPU back end. `docs/architecture.md` gives a reading order."""
