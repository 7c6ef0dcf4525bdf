# What the scripts need, for `--software-deployment-method conda`. The workflow puts gnaslib on
# their path. To run Snakemake itself from conda, see ../../environment.yml.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.14
  - pip
  - pip:
      - charset-normalizer>=3.5
      - click>=8.5
      - filelock>=4.7
      - jinja2>=3.1
      - jsonschema>=4.26
      - markdown-it-py>=4.4
      - matplotlib>=3.11
      - networkx>=3.7
      - numba>=0.68
      - numpy>=2.5
      - pandas>=3.1
      - platformdirs>=4.16
      - psutil>=7.2
      - pyarrow>=27.0
      - pyyaml>=6.0
      - safetensors>=0.8
      - scipy>=1.18
      - seaborn>=0.13
      - tabulate>=0.10
      - torch==2.15.0
      - torch-geometric>=2.8
      - tqdm>=4.70
