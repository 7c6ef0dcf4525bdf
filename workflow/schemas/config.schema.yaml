$schema: "https://json-schema.org/draft/2020-12/schema"
description: The settings of a run, after the preset and the user's overrides are merged.
type: object
additionalProperties: false
properties:
  preset: {type: string}
  datasets: {$ref: "#/$defs/names", minItems: 1}
  seed: {type: integer}
  device: {enum: [cpu, cuda]}
  backend: {enum: [fused, pyg]}
  threads: {$ref: "#/$defs/count"}
  pending: {$ref: "#/$defs/names"}
  model:
    type: object
    additionalProperties: false
    properties:
      hidden: {$ref: "#/$defs/count"}
      lambda: {$ref: "#/$defs/positive"}
      dropout: {$ref: "#/$defs/dropout"}
      alpha: {$ref: "#/$defs/share"}
  search:
    type: object
    additionalProperties: false
    properties:
      source: {type: string}
      blocks: {$ref: "#/$defs/count"}
      pool: {$ref: "#/$defs/count", maximum: 26}
      architectures: {$ref: "#/$defs/count"}
      architectures_on: {type: object, additionalProperties: {$ref: "#/$defs/count"}}
      dropouts: {$ref: "#/$defs/options", items: {$ref: "#/$defs/dropout"}}
      alphas: {$ref: "#/$defs/options", items: {$ref: "#/$defs/share"}}
      lag: {$ref: "#/$defs/count"}
      early_stopping: {type: boolean}
      reward: {enum: [printed, unbiased]}
  agent:
    type: object
    additionalProperties: false
    properties:
      hidden: {$ref: "#/$defs/count"}
      memory: {$ref: "#/$defs/count"}
      batch: {$ref: "#/$defs/count"}
      gamma: {$ref: "#/$defs/share"}
      learning_rate: {$ref: "#/$defs/positive"}
      target_every: {$ref: "#/$defs/count"}
      explore_share: {$ref: "#/$defs/share"}
  training:
    type: object
    additionalProperties: false
    properties:
      public: {$ref: "#/$defs/recipe"}
      full: {$ref: "#/$defs/recipe"}
      random: {$ref: "#/$defs/recipe"}
  evaluation:
    type: object
    additionalProperties: false
    properties:
      runs: {$ref: "#/$defs/count"}
      splits: {$ref: "#/$defs/count", maximum: 10}
  baselines:
    type: object
    additionalProperties: false
    properties:
      tune: {type: boolean}
      max_epochs: {type: [integer, "null"], minimum: 1}
      max_layers: {type: [integer, "null"], minimum: 2}
      max_hidden: {type: [integer, "null"], minimum: 1}
      slow_minutes: {type: [number, "null"], minimum: 0}
      slow_runs: {$ref: "#/$defs/count"}
  figure4:
    type: object
    additionalProperties: false
    properties:
      depths: {$ref: "#/$defs/options", items: {$ref: "#/$defs/count"}}
      runs: {$ref: "#/$defs/count"}
  figure5:
    type: object
    additionalProperties: false
    properties:
      candidates: {$ref: "#/$defs/count"}
      seeds: {$ref: "#/$defs/count"}
  ablations:
    type: object
    additionalProperties: false
    properties:
      datasets: {$ref: "#/$defs/names"}
      candidates: {$ref: "#/$defs/count"}
      runs: {$ref: "#/$defs/count"}
      reading_candidates: {type: integer, minimum: 0}
  fits:
    type: object
    additionalProperties: false
    properties:
      tests: {$ref: "#/$defs/fits"}
      studies: {$ref: "#/$defs/fits"}

$defs:
  fits:
    type: array
    items:
      type: object
      additionalProperties: false
      properties:
        dataset: {type: string}
        runs: {$ref: "#/$defs/count", maximum: 10}
        seconds: {$ref: "#/$defs/count"}
        cores: {$ref: "#/$defs/count"}
        metric: {enum: [accuracy, macro-f1, roc-auc]}
  names: {type: array, items: {type: string}}
  options: {type: array, minItems: 1, uniqueItems: true}
  count: {type: integer, minimum: 1}
  positive: {type: number, exclusiveMinimum: 0}
  share: {type: number, minimum: 0, maximum: 1}
  dropout: {type: number, minimum: 0, exclusiveMaximum: 1}
  recipe:
    type: object
    additionalProperties: false
    properties:
      epochs: {$ref: "#/$defs/count"}
      learning_rate: {$ref: "#/$defs/positive"}
      graph_weight_decay: {type: number, minimum: 0}
      linear_weight_decay: {type: number, minimum: 0}
