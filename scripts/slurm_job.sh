#!/usr/bin/env bash
# Runs fit, pretrain, transfer or active on several GPUs, and carries on after pre-emption or the time limit.
#
#   sbatch scripts/slurm_job.sh transfer --config hua_wang_table_3 --out runs/table-3
#   sbatch --nodes 2 scripts/slurm_job.sh fit --config cdcp --ckpt_path last --out runs/cdcp
#
# Submit it from an environment that has argweave. All nodes must see --out and ARGWEAVE_DATA.
#SBATCH --job-name argweave
#SBATCH --nodes 1
#SBATCH --ntasks-per-node 4
#SBATCH --gres gpu:4
#SBATCH --cpus-per-task 4
#SBATCH --time 4:00:00
#SBATCH --requeue
#SBATCH --open-mode append
#SBATCH --signal B:USR1@120

# Two minutes before the limit. SLURM then stops the tasks, and later runs this script again.
trap 'scontrol requeue "$SLURM_JOB_ID"' USR1

# In the background, since a shell acts on a signal only between commands, or in `wait`.
srun --kill-on-bad-exit argweave "$@" &
wait $!
