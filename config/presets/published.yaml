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
  - "*-progression*"
  - "*_dqn_unbiased"
  - "*_random"
  - "*-fit-test"
  - "*-fit-rivals"
  - "Cora-fit-study_default"
  - "Cora-fit-study_dqn"
  - "wisconsin-fit-study_default"
  - "wisconsin-fit-study_dqn"
  - "chameleon_filtered-fit-study_default"
  - "chameleon_filtered-fit-study_dqn"
