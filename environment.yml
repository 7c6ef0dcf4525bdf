name: gnas
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.14
  - pip
  # Snakemake is not on conda-forge. requirements.txt pins it, with torch, torch-geometric, click,
  # matplotlib, seaborn and the rest, so this environment equals the one that `make setup` builds.
  - pip:
      - -r requirements.txt
      - -e .
