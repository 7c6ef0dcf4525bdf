# Every rule and artefact in a minute or two, on synthetic graphs. Its figures say nothing of the paper.
datasets: [synthetic_homophilous, synthetic_heterophilous]
threads: 1
search: {source: synthetic_homophilous, blocks: 30, architectures: 16, lag: 4}
agent: {target_every: 4}
training:
  public: {epochs: 40}
  full: {epochs: 40}
  random: {epochs: 40}
evaluation: {runs: 3, splits: 3}
baselines: {tune: false, max_epochs: 20, max_layers: 4, max_hidden: 16}
figure4: {depths: [4, 16, 64], runs: 2}
figure5: {candidates: 12, seeds: 2}
ablations: {datasets: [synthetic_heterophilous], candidates: 6, runs: 2}
fits:
  tests: [{dataset: synthetic_homophilous, runs: 2, seconds: 20, cores: 1}]
  studies: [{dataset: synthetic_heterophilous, runs: 2, seconds: 15}]
