/*
 * starpu_stencil ITER:STEPS...: taskbench's stencil_1d of width 2, on two workers of one process.
 * Two ranks of StarPU-MPI would each want a second core for a communication thread.
 */
#include <starpu.h>

#include "peer.h"

static long iter;
static starpu_data_handle_t handles[2][2]; /* Both points, at even and at odd steps. */

static void point(void *buffers[], void *unused) {
  (void)unused;
  long *out = (long *)STARPU_VARIABLE_GET_PTR(buffers[0]);
  long left = *(long *)STARPU_VARIABLE_GET_PTR(buffers[1]);
  long right = *(long *)STARPU_VARIABLE_GET_PTR(buffers[2]);
  require(left == right, "an input came from the wrong step");
  require(compute(iter) < 0, "the kernel overflowed");
  *out = left + 1;
}

static struct starpu_codelet codelet = {
    .cpu_funcs = {point}, .nbuffers = 3, .modes = {STARPU_W, STARPU_R, STARPU_R}};

static double time_per_step(long steps) {
  static long step;
  double begin = now_ns();
  for (long end = step + steps; step < end; step++) {
    for (int p = 0; p < 2; p++) {
      struct starpu_task *task = starpu_task_create();
      task->cl = &codelet;
      task->handles[0] = handles[1 - step % 2][p];
      task->handles[1] = handles[step % 2][0];
      task->handles[2] = handles[step % 2][1];
      require(starpu_task_submit(task) == 0, "StarPU refused a task");
    }
  }
  starpu_task_wait_for_all();
  return (now_ns() - begin) / (double)steps;
}

int main(int argc, char **argv) {
  static long values[4];
  require(starpu_init(NULL) == 0, "StarPU did not start");
  for (int v = 0; v < 4; v++) {
    starpu_variable_data_register(&handles[v / 2][v % 2], STARPU_MAIN_RAM, (uintptr_t)&values[v],
                                  sizeof(long));
  }
  for (int i = 1; i < argc; i++) {
    long steps;
    require(sscanf(argv[i], "%ld:%ld", &iter, &steps) == 2, "usage: starpu_stencil ITER:STEPS...");
    time_per_step(steps / 4 + 1);
    printf("ns_per_step_%ld: %.2f\n", iter, time_per_step(steps));
  }
  for (int v = 0; v < 4; v++) starpu_data_unregister(handles[v / 2][v % 2]);
  starpu_shutdown();
}
