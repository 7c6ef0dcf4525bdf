# What the scripts need, for `--software-deployment-method conda`. The workflow puts gnaslib on
# their path. To run Snakemake itself from conda, see ../../environment.yml.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      - charset-normalizer>=3.4
      - click>=8.2
      - filelock>=3.16
      - jinja2>=3.1
      - jsonschema>=4.23
      - markdown-it-py>=3.0
      - matplotlib>=3.10
      - networkx>=3.4
      - numba>=0.63
      - numpy>=2.0
      - pandas>=3.0
      - platformdirs>=4.3
      - psutil>=6.0
      - pyarrow>=18
      - pyyaml>=6.0
      - safetensors>=0.5
      - scipy>=1.15
      - seaborn>=0.13
      - tabulate>=0.9
      - torch==2.13.0
      - torch-geometric>=2.7
      - tqdm>=4.66
