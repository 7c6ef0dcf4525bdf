# A stopped job resumes from its journal, so running it again is always right.
rerun-incomplete: true
# Each journal has its own lock, which ends with its process. Snakemake's would outlive a kill.
nolock: true
