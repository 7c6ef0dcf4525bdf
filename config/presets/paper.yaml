# The paper's experiments, and every setting there is. The other presets list only what they change.

datasets:
  [Cora, CiteSeer, PubMed, cornell, cornell_2021, texas, wisconsin, CS, Physics, Computers, Photo]
seed: 0
device: cpu # or cuda, which uses the PyG back end
backend: fused # or pyg
threads: 8 # the most cores that one job takes; it never changes a result
pending: [] # jobs to leave out, by the start of their file names, as in "PubMed-*-baselines"

model:
  hidden: 32
  lambda: 0.5 # identity mapping: beta = log(lambda / layer + 1)
  dropout: 0.3 # these two are the standard architecture's
  alpha: 0.3

search:
  source: Cora # stage one runs on its public split, and table 6 takes its table 5 winner
  blocks: 1500 # candidates in stage one
  pool: 3
  architectures: 1000 # candidates in each stage two
  architectures_on: {} # other budgets for some datasets, as in {PubMed: 300}
  dropouts: [0.3, 0.45, 0.6]
  alphas: [0.1, 0.3, 0.5]
  lag: 32 # a proposal does not see the latest lag - 1 results; 1 is the paper's serial loop
  early_stopping: true
  reward: printed # or unbiased, which does not pay for a code's length

agent:
  hidden: 64
  memory: 300
  batch: 32
  gamma: 1.0
  learning_rate: 0.01
  target_every: 100
  explore_share: 0.4

# By split protocol: public is table 4, full is table 5, random is table 6.
training:
  public: {epochs: 400, learning_rate: 0.01, graph_weight_decay: 0.01, linear_weight_decay: 4.0e-5}
  full: {epochs: 400, learning_rate: 0.03, graph_weight_decay: 0.003, linear_weight_decay: 4.0e-5}
  random: {epochs: 800, learning_rate: 0.06, graph_weight_decay: 0.03, linear_weight_decay: 4.0e-5}

evaluation:
  runs: 10 # fresh seeds behind each cell
  splits: 10 # how many of table 5's ten splits

# Their models and settings are in ../baselines.yaml.
baselines:
  tune: true # false takes the first of each list of values
  max_epochs: null # caps that make a preset cheap, and its baselines weaker
  max_layers: null
  max_hidden: null
  slow_minutes: null # a baseline whose run is estimated to take longer gets slow_runs runs
  slow_runs: 3

figure4:
  depths: [4, 8, 16, 32, 64]
  runs: 3

figure5:
  candidates: 600
  seeds: 3

ablations:
  datasets: [Cora, wisconsin] # each on its first protocol
  candidates: 24 # retrained to measure selection bias: the best half, the rest across the ranks
  runs: 3 # for each of those, and for each model whose over-smoothing is measured
  reading_candidates: 0 # if not 0, a stage two of this size under each other reading of the paper

# The target `fits`. A run is a split, or a seed on a public split.
fits:
  tests:
    - {dataset: Cora, runs: 3, seconds: 300, cores: 2, metric: accuracy}
    - {dataset: CiteSeer, runs: 3, seconds: 300, cores: 2, metric: accuracy}
    - {dataset: PubMed, runs: 3, seconds: 600, cores: 2, metric: accuracy}
    - {dataset: texas, runs: 10, seconds: 60, cores: 2, metric: accuracy}
    - {dataset: wisconsin, runs: 10, seconds: 60, cores: 2, metric: accuracy}
    - {dataset: chameleon_filtered, runs: 10, seconds: 60, cores: 2, metric: accuracy}
    - {dataset: minesweeper, runs: 3, seconds: 600, cores: 2, metric: roc-auc}
    - {dataset: Photo, runs: 2, seconds: 600, cores: 2, metric: accuracy}
    - {dataset: actor, runs: 3, seconds: 120, cores: 2, metric: accuracy}
    - {dataset: CS, runs: 2, seconds: 300, cores: 2, metric: accuracy}
    - {dataset: Computers, runs: 2, seconds: 300, cores: 2, metric: accuracy}
  studies: # strategies and ablations, scored on validation nodes that are held back
    - {dataset: Cora, runs: 3, seconds: 90, cores: 1, metric: accuracy}
    - {dataset: wisconsin, runs: 10, seconds: 20, cores: 1, metric: accuracy}
    - {dataset: chameleon_filtered, runs: 6, seconds: 30, cores: 1, metric: accuracy}
