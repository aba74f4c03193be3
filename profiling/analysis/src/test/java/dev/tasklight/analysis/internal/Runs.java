package dev.tasklight.analysis.internal;

import dev.tasklight.analysis.internal.diagnose.Reporter;
import dev.tasklight.analysis.internal.model.Report;
import dev.tasklight.analysis.internal.window.Selection;
import dev.tasklight.testing.synthetic.SyntheticThread;
import dev.tasklight.testing.synthetic.SyntheticTrace;
import dev.tasklight.trace.Activity;
import dev.tasklight.trace.Sources;
import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.Window;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Consumer;

/** Made-up runs whose answers can be worked out by hand. */
public final class Runs {
  public static final long MS = 1_000_000;

  private Runs() {}

  public static Path write(Path directory, int ranks, int workers, Consumer<SyntheticTrace> story) {
    try (SyntheticTrace run = new SyntheticTrace(directory, ranks, workers)) {
      story.accept(run);
    }
    return directory;
  }

  public static Report report(Path directory) throws IOException {
    return report(directory, Window.ALL);
  }

  public static Report report(Path directory, Window window) throws IOException {
    try (Trace trace = Trace.open(directory)) {
      return Reporter.of(new Selection(trace, window));
    }
  }

  /**
   * Two ranks of one worker, from 100 to 1,000 ns.
   *
   * <pre>
   * rank 0  a0 100-300, send 310, a1 320-400, idle 400-1000
   * rank 1  idle 0-520 around a receive 500-510, b0 530-800, b1 800-1000
   * </pre>
   */
  public static Path handOver(Path directory) {
    return write(
        directory,
        2,
        1,
        run -> {
          int a = run.template("a");
          int b = run.template("b");
          SyntheticThread zero = run.worker(0, 0);
          SyntheticThread one = run.worker(1, 0);
          long seed = run.rank(0).thread(ThreadRole.USER, "main").seed(a, 0, 50);
          long a0 = zero.task(a, 0, 100, 300, seed);
          zero.begin(Activity.TRANSMIT, 305);
          SyntheticThread.Message value = zero.send(1, 310, 1000, run.edge(a, b, 0), a0);
          zero.end(315).task(a, 1, 320, 400, a0);
          zero.idle(400, 1000);
          long received =
              one.begin(Activity.IDLE, 0).begin(Activity.RECEIVE, 500).receive(value, 500);
          long b0 = one.end(510).end(520).task(b, 0, 530, 800, received);
          one.task(b, 1, 800, 1000, b0, received);
        });
  }

  /** Ranks of one worker that each run a task a step, and then send every other a value. */
  public static Path lockStep(Path directory, int steps, long latencyNs, long... taskNs) {
    int ranks = taskNs.length;
    return write(
        directory,
        ranks,
        1,
        run -> {
          int step = run.template("step");
          int edge = run.edge(step, step, 0);
          long periodNs = Arrays.stream(taskNs).max().orElseThrow() + latencyNs;
          long[][] inputs = new long[ranks][0];
          for (int s = 0; s < steps; s++) {
            long[][] next = new long[ranks][ranks];
            SyntheticThread.Message[][] sent = new SyntheticThread.Message[ranks][ranks];
            for (int r = 0; r < ranks; r++) {
              long endNs = s * periodNs + taskNs[r];
              next[r][r] = run.worker(r, 0).task(step, s, s * periodNs, endNs, inputs[r]);
              for (int to = 0; to < ranks; to++) {
                sent[r][to] =
                    to == r ? null : run.worker(r, 0).send(to, endNs, 10_000, edge, next[r][r]);
              }
              run.worker(r, 0).idle(endNs, (s + 1) * periodNs);
            }
            for (int r = 0; r < ranks; r++) {
              for (int from = 0; from < ranks; from++) {
                if (from != r) {
                  next[r][from] = run.worker(r, 0).receive(sent[from][r], (s + 1) * periodNs);
                }
              }
            }
            inputs = next;
          }
        });
  }

  /** A chain of 1 ms tasks on rank 0, and then so many independent ones of 1 ms on each rank. */
  public static Path chainThenFan(Path directory, int chain, int... fan) {
    return write(
        directory,
        fan.length,
        1,
        run -> {
          int prepare = run.template("prepare");
          int work = run.template("work");
          long last = Sources.NONE;
          for (int i = 0; i < chain; i++) {
            last = run.worker(0, 0).task(prepare, i, i * MS, (i + 1) * MS, last);
          }
          long[] go = new long[fan.length];
          go[0] = last;
          for (int r = 1; r < fan.length; r++) {
            go[r] =
                run.worker(r, 0)
                    .idle(0, chain * MS)
                    .receive(run.worker(0, 0).send(r, chain * MS, 8, -1, last), chain * MS);
          }
          long endNs = (chain + Arrays.stream(fan).max().orElseThrow()) * MS;
          for (int r = 0; r < fan.length; r++) {
            for (int i = chain; i < chain + fan[r]; i++) {
              run.worker(r, 0).task(work, i, i * MS, (i + 1) * MS, go[r]);
            }
            run.worker(r, 0).idle((chain + fan[r]) * MS, endNs);
          }
        });
  }

  /** One worker that runs a task of each of two templates an epoch; epochs start every 100 ms. */
  public static Path epochs(Path directory, long steadyNs, long... varyingNs) {
    return write(
        directory,
        1,
        1,
        run -> {
          int steady = run.template("steady");
          int varying = run.template("varying");
          SyntheticThread main = run.rank(0).thread(ThreadRole.USER, "main");
          long idleSinceNs = 0;
          for (int epoch = 0; epoch < varyingNs.length; epoch++) {
            long startNs = epoch * 100 * MS;
            long seed = main.seed(steady, 0, startNs);
            long first =
                run.worker(0, 0)
                    .idle(idleSinceNs, startNs)
                    .task(steady, epoch, startNs, startNs + steadyNs, seed);
            idleSinceNs = startNs + steadyNs + varyingNs[epoch];
            run.worker(0, 0).task(varying, epoch, startNs + steadyNs, idleSinceNs, first);
            main.fenceBegin(epoch, startNs).end(idleSinceNs + MS);
          }
        });
  }

  /** Two workers run 20 tasks of 1 ms, and only then one of 20 ms, so that they need 30 ms. */
  public static Path longTaskLast(Path directory) {
    return write(
        directory,
        1,
        2,
        run -> {
          int work = run.template("work");
          for (int i = 0; i < 20; i++) {
            run.worker(0, i % 2).task(work, i, i / 2 * MS, (i / 2 + 1) * MS);
          }
          run.worker(0, 0).task(work, 20, 10 * MS, 30 * MS);
          run.worker(0, 1).idle(10 * MS, 30 * MS);
        });
  }
}
