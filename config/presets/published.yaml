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
  - "*-fit-rivals"
  - "Cora-public-progression1_dqn_printed"
  - "Cora-public-progression2_dqn_printed"
  - "Cora-public-progression3_dqn_printed"
  - "Cora-public-progression1_dqn_unbiased"
  - "Cora-public-progression2_dqn_unbiased"
  - "Cora-public-progression3_dqn_unbiased"
  - "Cora-public-progression2_random"
  - "Cora-public-progression3_random"
  - "Cora-fit-study_default"
  - "Cora-fit-study_dqn"
  - "Cora-fit-study_random"
  - "wisconsin-fit-study_default"
  - "wisconsin-fit-study_dqn"
  - "wisconsin-fit-study_random"
  - "chameleon_filtered-fit-study_default"
  - "chameleon_filtered-fit-study_dqn"
  - "chameleon_filtered-fit-study_random"
