executor: slurm
jobs: 100
# A job that hits its walltime or memory limit resumes from its journal, with more of both.
retries: 5
keep-going: true
latency-wait: 60
local-cores: 2
# Works whether or not the cluster keeps accounts; sacct hangs where it does not.
slurm-status-command: squeue
# Name your own account and partition here, or on the command line:
# default-resources:
#   slurm_account: my_account
#   slurm_partition: my_partition
