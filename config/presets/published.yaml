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
  - "*-components"
  - "*-selection"
  - "*-reading_*"
  - "*-fit-test"
  - "*-fit-rivals"
  - "PubMed-public-architectures_dqn_printed"
  - "PubMed-full-architectures_dqn_printed"
  - "CS-random-winner_dqn_printed"
  - "Physics-random-winner_dqn_printed"
  - "Computers-random-winner_dqn_printed"
  - "Photo-random-winner_dqn_printed"
  - "Cora-public-depths"
  - "Cora-public-smoothing"
  - "Cora-fit-study_dqn"
  - "wisconsin-fit-study_default"
  - "wisconsin-fit-study_dqn"
  - "chameleon_filtered-fit-study_default"
  - "chameleon_filtered-fit-study_dqn"
