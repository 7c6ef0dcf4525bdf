# The paper's experiments with two savings, which the tables state.
search:
  architectures_on: {PubMed: 300}
baselines:
  slow_minutes: 3
ablations:
  reading_candidates: 100
