"""`gnas fit` and `gnaslib.fit`: from a user's graph to a saved model and its predictions."""
