# The paper's experiments with every candidate trained to the end.
search:
  early_stopping: false
