# The baselines that we train. For a dataset and protocol, `default` is overridden by the
# protocol's entry, and that by the dataset's, as in `Cora/public`.
#
# Single values are published settings. A list is searched: each combination is trained once on
# split 0, and the best on validation is kept. `weight_decay` sets both decays of the recipe.
# `protocols` limits the tables in which a baseline stands.

shared:
  epochs: 1500
  patience: 100
  keep_best: loss
  learning_rate: 0.01

methods:
  MLP:
    default: {model: mlp, weight_decay: [5.0e-4, 5.0e-5, 5.0e-6]}

  GCN: # Kipf and Welling
    default: {model: gcn, weight_decay: [5.0e-4, 5.0e-5, 5.0e-6]}
    public: {hidden: 16, epochs: 200, weight_decay: 5.0e-4, graph_weight_decay: 0.0}

  GAT: # Veličković et al.
    default:
      {model: gat, hidden: 8, heads: 8, dropout: 0.6, learning_rate: 0.005, weight_decay: [5.0e-4, 5.0e-6]}
    public: {weight_decay: 5.0e-4}
    PubMed/public: {output_heads: 8, learning_rate: 0.01, weight_decay: 1.0e-3}

  ARMA: # Bianchi et al.
    default: {model: arma, hidden: 16, heads: 2, dropout: [0.5, 0.75], weight_decay: [5.0e-4, 5.0e-6]}
    public: {heads: [2, 3], weight_decay: 5.0e-4}

  APPNP: # Gasteiger et al.
    default: {model: appnp, alpha: [0.1, 0.5], weight_decay: [5.0e-4, 5.0e-6]}
    public: {alpha: 0.1, keep_best: accuracy, weight_decay: 5.0e-3, graph_weight_decay: 0.0}

  JKNet: # Xu et al.
    protocols: [public, full]
    default: {model: jknet, layers: [4, 8], weight_decay: [5.0e-4, 5.0e-5]}

  JKNet(Drop): # Rong et al.
    protocols: [public, full]
    default: {model: jknet, layers: [4, 8], drop_edge: [0.3, 0.7], weight_decay: [5.0e-4, 5.0e-5]}

  Incep(Drop): # Rong et al.
    protocols: [public, full]
    default: {model: incepgcn, layers: [4, 6], drop_edge: [0.3, 0.7], weight_decay: [5.0e-4, 5.0e-5]}

  GCNII: &gcnii # Chen et al.
    default: {model: gcnii, layers: 16, alpha: [0.1, 0.5], weight_decay: [5.0e-6, 1.0e-4]}
    Cora/public: {layers: 64, alpha: 0.1, dropout: 0.6, weight_decay: 5.0e-4, graph_weight_decay: 0.01}
    CiteSeer/public:
      {layers: 32, hidden: 256, alpha: 0.1, lam: 0.6, dropout: 0.7, weight_decay: 5.0e-4, graph_weight_decay: 0.01}
    PubMed/public: {layers: 16, hidden: 256, alpha: 0.1, lam: 0.4, weight_decay: 5.0e-4}
    Cora/full: {layers: 64, alpha: 0.2, weight_decay: 1.0e-4}
    CiteSeer/full: {layers: 64, alpha: 0.5, weight_decay: 5.0e-6}
    PubMed/full: {layers: 64, alpha: 0.1, weight_decay: 5.0e-6}
    cornell/full: &cornell {layers: 16, alpha: 0.5, lam: 1.0, weight_decay: 1.0e-3}
    cornell_2021/full: *cornell
    texas/full: {layers: 32, alpha: 0.5, lam: 1.5, weight_decay: 1.0e-4}
    wisconsin/full: {layers: 16, alpha: 0.5, lam: 1.0, weight_decay: 5.0e-4}

  GCNII†: # the variant, with GCNII's settings
    <<: *gcnii
    protocols: [public, full]
    default: {model: gcnii_variant, layers: 16, alpha: [0.1, 0.5], weight_decay: [5.0e-6, 1.0e-4]}
