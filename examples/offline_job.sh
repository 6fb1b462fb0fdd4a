#!/bin/bash
#SBATCH --nodes=1 --ntasks=8 --gpus-per-task=1 --cpus-per-task=7 --time=20:00
# Tunes all that a program has recorded in the folder `requests`, and then checks that none is missing.
set -e
export SEMTUNE_CACHE_DIR=$HOME/semtune-cache
srun --cpus-per-task="$SLURM_CPUS_PER_TASK" --kill-on-bad-exit=0 --wait=0 \
  semtune tune --requests requests --time-limit 15m
srun --cpus-per-task="$SLURM_CPUS_PER_TASK" --ntasks=1 \
  semtune tune --requests requests --mode load-only
