# What `gnas fit` tries before it starts to breed, in this order. Values must be among the OPTIONS of
# gnaslib/fitting/wide.py. A model is tried if it suits what the training labels show:
#   few_labels    under 15% of the nodes, and under 2,000, have one
#   homophily     more have, and neighbours tend to share a class
#   heterophily   more have, and they do not

shared:
  suits: [few_labels, homophily, heterophily]
  block: "gcn:relu:-1,gcn:relu:1"
  copies: 1
  hidden: 64
  alpha: 0.1
  lambda: 0.5
  own_weight: false
  norm: false
  skip: false
  input_dropout: 0.5
  dropout: 0.5
  epochs: 400
  learning_rate: 0.01
  graph_weight_decay: 5.0e-4
  linear_weight_decay: 5.0e-4
  consistency: 0.0

models:
  # Every report sets the chosen model beside these two.
  MLP: {block: "gcn:relu:-1", alpha: 1.0, lambda: 0.0, epochs: 200}
  GCN: {alpha: 0.0, lambda: null}

  Shallow GCNII:
    {alpha: 0.3, input_dropout: 0.1, dropout: 0.3, graph_weight_decay: 5.0e-5, linear_weight_decay: 5.0e-6}
  Residual SAGE: &residual
    block: "neighbours:relu:-1,neighbours:relu:1"
    alpha: 0.0
    lambda: null
    own_weight: true
    norm: true
    skip: true
    dropout: 0.3
    linear_weight_decay: 5.0e-6
  Wide residual SAGE: # for many labels and few features
    <<: *residual
    suits: [homophily, heterophily]
    copies: 2
    hidden: 128
    input_dropout: 0.0
    graph_weight_decay: 0.0
  Directed SAGE:
    {<<: *residual, block: "incoming:relu:-1,outgoing:relu:-1", copies: 2, input_dropout: 0.1}

  Light GCNII:
    block: &four "gcn:relu:-1,gcn:relu:1,gcn:relu:2,gcn:relu:3"
    alpha: 0.2
    linear_weight_decay: 5.0e-5
    epochs: 800
    suits: [homophily]
  Consistent GCNII: &consistent
    suits: [few_labels, homophily]
    block: *four
    copies: 2
    hidden: 32
    input_dropout: 0.8
    dropout: 0.3
    epochs: 800
    graph_weight_decay: 0.01
    linear_weight_decay: 1.0e-3
    consistency: 1.5
  Short consistent GCNII:
    {<<: *consistent, suits: [few_labels], copies: 1, hidden: 64, linear_weight_decay: 2.0e-3}
  Deep GCNII:
    {block: *four, copies: 3, input_dropout: 0.6, dropout: 0.6, graph_weight_decay: 0.01, suits: [few_labels]}
  Residual GAT:
    {<<: *residual, block: "gat:elu:-1,gat:elu:1", dropout: 0.5, input_dropout: 0.3, suits: [homophily, heterophily]}

  Deep residual SAGE:
    <<: *residual
    suits: [heterophily]
    copies: 6
    hidden: 32
    input_dropout: 0.1
    dropout: 0.1
    epochs: 1600
    graph_weight_decay: 5.0e-5
    linear_weight_decay: 0.0
  High-pass:
    {block: "high_pass:relu:-1", alpha: 0.5, lambda: 1.0, own_weight: true, suits: [heterophily]}
  Half-and-half GCNII: {block: *four, alpha: 0.5, lambda: 1.0, suits: [heterophily]}
  Decayed GCN:
    {alpha: 0.0, lambda: null, input_dropout: 0.6, dropout: 0.3, graph_weight_decay: 2.0e-3, suits: [heterophily]}

  # The pool of the published stage one on Cora.
  Published block A: &published
    block: "agnn:elu:0,gat:identity:0,sage_max:identity:1"
    copies: 2
    hidden: 32
    dropout: 0.3
    alpha: 0.3
    graph_weight_decay: 0.01
  Published block B:
    <<: *published
    block: "sage_mean:relu:-1,gat:tanh:1,sage_max:prelu:0,sage_mean:relu:3,sage_mean:tanh:4,agnn:relu:2"
  Published block C:
    <<: *published
    block: "sage_max:relu:0,sage_mean:prelu:-1,gat:elu:2,sage_max:elu:1,gat:elu:4,sage_mean:identity:5"
