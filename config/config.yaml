# Which preset to run: demo, quick, paper, literal or published.
preset: paper

# Any setting of presets/paper.yaml that you add here overrides the preset's. For example:
#
# datasets: [Cora, texas]
# device: cuda
# search:
#   blocks: 300
