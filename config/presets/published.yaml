# The paper's experiments with two savings, which the tables state.
search:
  architectures_on: {PubMed: 300}
baselines:
  slow_minutes: 3
ablations:
  reading_candidates: 100

# Jobs that have not been run yet. `--config 'pending=[]'` runs them.
pending:
  - "*-baselines"
  - "*-fit-test"
  - "Cora-public-progression2_dqn_printed"
  - "Cora-public-progression3_dqn_printed"
  - "Cora-public-progression1_dqn_unbiased"
  - "Cora-public-progression2_dqn_unbiased"
  - "Cora-public-progression3_dqn_unbiased"
  - "Cora-public-progression3_random"
