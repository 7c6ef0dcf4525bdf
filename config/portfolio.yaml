# The candidates that `gnas fit` tries before it searches at random, cheapest first.
# Values must be among the OPTIONS of gnaslib/fitting/candidates.py.

shared:
  copies: 1
  hidden: 64
  dropout: 0.5
  alpha: 0.1
  identity_mapping: true
  learning_rate: 0.01
  graph_weight_decay: 5.0e-4
  linear_weight_decay: 5.0e-4

models:
  # Every report sets the chosen model beside these two.
  MLP: {block: null, identity_mapping: false}
  GCN: {block: "gcn:relu:-1,gcn:relu:1", alpha: 0.0, identity_mapping: false}

  # Large graphs with many labels want little regularisation.
  Shallow GCNII:
    {block: "gcn:relu:-1,gcn:relu:1", alpha: 0.3, dropout: 0.1, graph_weight_decay: 5.0e-5, linear_weight_decay: 5.0e-6}
  Deep GCNII:
    {block: "gcn:relu:-1,gcn:relu:1,gcn:relu:2,gcn:relu:3", copies: 4, graph_weight_decay: 0.01}

  # The pool of the published stage one on Cora, in the standard architecture.
  Published block A: &standard
    block: "agnn:elu:0,gat:identity:0,sage_max:identity:1"
    copies: 8
    hidden: 32
    dropout: 0.3
    alpha: 0.3
    graph_weight_decay: 0.01
    linear_weight_decay: 5.0e-5
  Published block B:
    <<: *standard
    block: "sage_mean:relu:-1,gat:tanh:1,sage_max:prelu:0,sage_mean:relu:3,sage_mean:tanh:4,agnn:relu:2"
  Published block C:
    <<: *standard
    block: "sage_max:relu:0,sage_mean:prelu:-1,gat:elu:2,sage_max:elu:1,gat:elu:4,sage_mean:identity:5"
