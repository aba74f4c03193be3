/* starpu_wavefront N [insert]: cell (i, j) updates the last depth of its column and of its row.
   With "insert", the tasks go through starpu_task_insert. */
#include <starpu.h>

#include "peer.h"

static void cell(void *buffers[], void *unused) {
  (void)unused;
  long *north = (long *)STARPU_VARIABLE_GET_PTR(buffers[0]);
  long *west = (long *)STARPU_VARIABLE_GET_PTR(buffers[1]);
  *north = *west = (*north > *west ? *north : *west) + 1;
}

static struct starpu_codelet codelet = {
    .cpu_funcs = {cell}, .nbuffers = 2, .modes = {STARPU_RW, STARPU_RW}};

static double time_per_task(long n, int insert) {
  long *depths = calloc(2 * n, sizeof *depths);
  starpu_data_handle_t *handles = malloc(2 * n * sizeof *handles);
  for (long x = 0; x < 2 * n; x++) {
    starpu_variable_data_register(&handles[x], STARPU_MAIN_RAM, (uintptr_t)&depths[x], sizeof(long));
  }
  double begin = now_ns();
  for (long i = 0; i < n; i++) {
    for (long j = 0; j < n; j++) {
      if (insert) {
        int error = starpu_task_insert(&codelet, STARPU_RW, handles[j], STARPU_RW, handles[n + i], 0);
        require(error == 0, "StarPU refused a task");
        continue;
      }
      struct starpu_task *task = starpu_task_create();
      task->cl = &codelet;
      task->handles[0] = handles[j];
      task->handles[1] = handles[n + i];
      require(starpu_task_submit(task) == 0, "StarPU refused a task");
    }
  }
  starpu_task_wait_for_all();
  double ns = (now_ns() - begin) / (double)(n * n);
  for (long x = 0; x < 2 * n; x++) starpu_data_unregister(handles[x]);
  require(depths[n - 1] == 2 * n - 1, "wrong depth at the corner");
  free(handles);
  free(depths);
  return ns;
}

int main(int argc, char **argv) {
  require(argc == 2 || argc == 3, "usage: starpu_wavefront N [insert]");
  require(starpu_init(NULL) == 0, "StarPU did not start");
  long n = atol(argv[1]);
  time_per_task(n / 4 + 1, argc == 3);
  printf("ns_per_task: %.2f\n", time_per_task(n, argc == 3));
  starpu_shutdown();
}
