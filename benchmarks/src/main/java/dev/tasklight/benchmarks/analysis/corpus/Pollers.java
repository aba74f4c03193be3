package dev.tasklight.benchmarks.analysis.corpus;

import dev.tasklight.Graph;
import dev.tasklight.Run;
import dev.tasklight.World;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * Programs with a thread that polls on the core which a worker needs to wake on. With {@code
 * faulty} off, that thread blocks instead.
 */
final class Pollers {
  private static final int REQUESTS = 150;

  private Pollers() {}

  /** The program's thread makes one request at a time, and waits for its answer. */
  static void client(World world, boolean faulty) {
    BlockingQueue<Long> answers = new LinkedBlockingQueue<>();
    Graph graph = world.graph("requests");
    var serve = graph.longTemplate("serve");
    serve.body((k, t) -> answers.add(Work.compute(0.5)));
    try (Run run = graph.start()) {
      for (long k = 0; k < REQUESTS; k++) {
        run.invoke(serve, k);
        next(answers, faulty);
      }
      run.fence();
    }
  }

  /** A chain of asynchronous tasks, whose stages the thread of a device completes. */
  static void device(World world, boolean faulty) {
    BlockingQueue<CompletableFuture<Boolean>> commands = new LinkedBlockingQueue<>();
    Thread device =
        new Thread(
            () -> {
              for (int i = 0; i < REQUESTS; i++) {
                next(commands, faulty).complete(true);
              }
            });
    device.setDaemon(true);
    device.start();
    Graph graph = world.graph("commands");
    var issue = graph.longTemplate("issue");
    var following = issue.edgeTo(issue.awaits("turn", k -> k == 0 ? 0 : 1));
    issue.asyncBody(
        (k, t) -> {
          Work.compute(0.5);
          if (k + 1 < REQUESTS) {
            following.signal(t, k + 1);
          }
          CompletableFuture<Boolean> done = new CompletableFuture<>();
          commands.add(done);
          return done;
        });
    Work.invokeAll(world, graph, issue, 1);
  }

  private static <T> T next(BlockingQueue<T> queue, boolean polling) {
    while (polling && queue.isEmpty()) {
      Thread.onSpinWait();
    }
    try {
      return queue.take();
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
