# Figures quoted from the paper (Feng, Wang and Wang, "Search For Deep Graph Neural Networks").
# None of them is our measurement. A cell is the accuracy in percent as printed, with "± spread"
# and "(depth)" where the paper gives them. "lost" marks a cell missing from our copy of the paper,
# and "-" one that the paper leaves empty.

table3: # nodes, edges, features, classes
  Cora: [2708, 5429, 1433, 7]
  CiteSeer: [3327, 4732, 3703, 6]
  PubMed: [19717, 44338, 500, 3]
  cornell_2021: [183, 295, 1703, 5]
  texas: [183, 309, 1703, 5]
  wisconsin: [251, 499, 1703, 5]
  CS: [18333, 81894, 6805, 15]
  Physics: [34493, 247962, 8415, 5]
  Computers: [13381, 245778, 767, 10]
  Photo: [7487, 119043, 745, 8]

public: # table 4
  datasets: [Cora, CiteSeer, PubMed]
  methods:
    GCN: ["81.5", "71.1", "79.0"]
    GAT: ["83.1", "70.8", "78.5"]
    ARMA: ["83.4", "72.5", "78.9"]
    APPNP: ["83.3", "71.8", "80.1"]
    HGCN: ["79.8 (9)", "70.0 (9)", "78.4 (9)"]
    JKNet(Drop): ["83.3 (4)", "72.6 (16)", "79.2 (32)"]
    Incep(Drop): ["83.5 (64)", "72.7 (4)", "79.5 (4)"]
    GCNII: ["85.5 (64)", "73.4 (32)", "80.2 (16)"]
    GraphNAS-R: ["83.3", "73.4", "79.0"]
    GraphNAS: ["83.7", "73.5", "80.5"]
    AutoGNN: ["83.6", "73.8", "79.7"]
    DeepGNAS: ["85.6 (28)", "73.6 (31)", "81.0 (27)"]

full: # table 5
  datasets: [Cora, CiteSeer, PubMed, cornell_2021, texas, wisconsin]
  methods:
    GCN: ["85.77", "73.68", "88.13", "52.70", "52.16", "45.88"]
    GAT: ["86.37", "74.32", "87.62", "54.32", "58.38", "49.41"]
    APPNP: ["87.87", "76.53", "89.40", "73.51", "65.41", "69.02"]
    Geom-GCN-I: ["85.19", "77.99", "90.05", "56.76", "57.58", "58.24"]
    JKNet: ["85.25 (16)", "75.85 (8)", "88.94 (64)", "57.30 (4)", "56.49 (32)", "48.82 (8)"]
    JKNet(Drop): ["87.46 (16)", "75.96 (8)", "89.45 (64)", "61.08 (4)", "57.30 (32)", "50.59 (8)"]
    Incep(Drop): ["86.86 (8)", "76.83 (8)", "89.18 (4)", "61.62 (16)", "57.84 (8)", "50.20 (8)"]
    GCNII: ["88.49 (64)", "77.08 (64)", "89.57 (64)", "74.86 (16)", "69.46 (32)", "74.12 (16)"]
    GCNII†: ["88.01 (64)", "77.13 (64)", "90.30 (64)", "76.49 (16)", "77.84 (32)", "81.57 (16)"]
    GraphNAS: ["88.40", "77.62", "88.96", "-", "-", "-"]
    SNAG: ["88.95 (3)", "76.95 (3)", "89.42 (3)", "-", "-", "-"]
    DeepGNAS: ["91.23 (30)", "84.04 (31)", "90.74 (28)", "91.89 (30)", "94.59 (30)", "95.65 (30)"]

random: # table 6
  datasets: [CS, Physics, Computers, Photo]
  methods:
    GCN: [lost, lost, "88.0 ± 0.6", lost]
    GAT: ["95.5 ± 0.3", "98.1 ± 0.2", "89.1 ± 0.6", "95.6 ± 0.3"]
    ARMA: ["95.4 ± 0.2", "98.5 ± 0.1", "86.1 ± 1.0", "94.8 ± 0.8"]
    APPNP: ["95.6 ± 0.2", "98.5 ± 0.1", "89.8 ± 0.4", "95.8 ± 0.3"]
    GraphNAS: [lost, lost, lost, lost]
    DeepGNAS: ["98.6 ± 0.3", "99.5 ± 0.3", "92.3 ± 0.5", "96.6 ± 0.2"]

# Not from the paper: the best test scores that we found elsewhere. Sources: the READMEs of
# chennnM/GCNII, THUDM/GRAND and LUOyk1999/tunedGNN, and table 3 of the paper in SitaoLuan/ACM-GNN.
best_published:
  Cora: [85.5, GCNII]
  CiteSeer: [75.4, GRAND]
  PubMed: [82.7, GRAND]
  texas: [88.4, ACM-GCN++]
  wisconsin: [89.4, sheaf diffusion]
  actor: [37.9, NLMLP]
  chameleon_filtered: [46.3, tuned GCN]
  minesweeper: [97.9, tuned GCN]
  Photo: [96.8, tuned SAGE]
  CS: [96.4, tuned SAGE]
  Computers: [94.1, tuned GAT]
