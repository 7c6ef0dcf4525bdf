"""Tables, figures and the audit, from result files alone."""
