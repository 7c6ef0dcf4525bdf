"""The one training loop, its stopping rule, and the hand-built baselines that share it."""
