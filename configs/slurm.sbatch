#!/bin/bash
# Measures every GPU of every node, then says which are bad. With roofbench on PATH:
#
#   sbatch --nodes=64 --gpus-per-node=8 slurm.sbatch FOLDER [CONFIG.toml] [flags of roofbench run]
#
# FOLDER must be one that all nodes share. The same command finishes an interrupted run on the same nodes;
# a new measurement needs a new folder.
#SBATCH --job-name=roofbench
#SBATCH --exclusive
#SBATCH --ntasks-per-node=1
#SBATCH --time=00:30:00
#SBATCH --output=roofbench-%j.log

folder=${1:?name the folder for the results}
shift

# One bad GPU must not end the other nodes' runs.
srun --kill-on-bad-exit=0 --wait=0 roofbench run --resume -o "$folder" "$@"
measured=$?

# Add --limits FILE.toml to hold the figures to limits. A node that wrote nothing shows only in srun's status.
roofbench check "$folder" && exit $measured
