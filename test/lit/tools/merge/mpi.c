// Four Open MPI ranks, with one shared file and then a file each. Rank r calls `step` 1000(r + 1)
// times. They talk through shared memory alone.
//
// RUN: %scratch && OMPI_CC=clang mpicc -O2 -g -fpass-plugin=%plugin %s -o app
// DEFINE: %{mpirun} = mpirun --allow-run-as-root --oversubscribe -H localhost:4 -np 4 \
// DEFINE:   --mca plm isolated --mca oob_tcp_if_include lo --mca pml ob1 --mca btl self,vader
// DEFINE: %{calls} = jq -c '[.functions[] | select(.name == "step" or .name == "MPI_Allreduce") \
// DEFINE:   | .calls] | sort'
//
// RUN: %{mpirun} ./app
// RUN: pathprof-show --strict --json | %{calls} | grep -Fx '[4,10000]'
// RUN: pathprof-show --runs --json | jq -e '[.runs[].pid] | unique | length == 4'
//
// RUN: mkdir ranks
// RUN: %{mpirun} -x 'PATHPROF_FILE=ranks/%%q{OMPI_COMM_WORLD_RANK}.profpb' ./app
// RUN: pathprof-show --json ranks/2.profpb | %{calls} | grep -Fx '[1,3000]'
// RUN: pathprof-merge -o job.profpb ranks
// RUN: pathprof-show --strict --json job.profpb | %{calls} | grep -Fx '[4,10000]'
//
// RUN: pathprof-merge -o left.profpb ranks/3.profpb ranks/0.profpb
// RUN: pathprof-merge -o right.profpb ranks/1.profpb ranks/2.profpb
// RUN: pathprof-merge -o - right.profpb left.profpb | cmp - job.profpb

#include <mpi.h>

static volatile long sum;

__attribute__((noinline)) static void step(int i) { sum += i; }

int main(int argc, char** argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int i = 0; i < 1000 * (rank + 1); ++i) step(i);
  long total = sum;
  MPI_Allreduce(MPI_IN_PLACE, &total, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
  return MPI_Finalize();
}
