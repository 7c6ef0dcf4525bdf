# Cora and the WebKB graphs on small budgets. It shows the method at work; it does not test the paper.
datasets: [Cora, cornell, cornell_2021, texas, wisconsin]
threads: 1
search: {blocks: 120, architectures: 60, lag: 4}
agent: {target_every: 8}
evaluation: {runs: 3, splits: 3}
baselines: {tune: false, max_epochs: 200, max_layers: 4}
figure4: {depths: [4, 16, 64], runs: 2}
figure5: {candidates: 24, seeds: 3}
ablations: {candidates: 8, runs: 2}
