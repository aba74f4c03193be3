package dev.tasklight;

import dev.tasklight.internal.world.InProcessJob;
import dev.tasklight.internal.world.ProcessRank;
import dev.tasklight.profile.CounterSet;
import dev.tasklight.profile.RankProfiler;
import java.util.List;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One rank's place in a job. A job is several ranks, usually one process each, that all run the
 * same {@code main} and build the same {@linkplain Graph graphs}. Each rank has worker threads,
 * which run the tasks that are placed on it.
 *
 * <pre>{@code
 * try (World world = World.init(args)) {
 *   Graph g = world.graph("hello");
 *   LongTemplate greet = g.longTemplate("greet").keymap(k -> (int) k);
 *   greet.body((k, t) -> System.out.println("hello from rank " + world.rank()));
 *   try (Run run = g.start()) {
 *     run.invoke(greet, world.rank());
 *     run.fence();
 *   }
 * }
 * }</pre>
 *
 * <p>The collectives, such as {@link #allReduce}, are for set-up and results. Every rank calls them
 * in the same order, from one thread at a time, and never from a task's body.
 */
public interface World extends AutoCloseable {
  /** What each rank of {@link World#inProcess} runs. */
  @FunctionalInterface
  interface Main {
    void run(World world) throws Exception;
  }

  /**
   * Joins the job under any launcher, or runs as one rank. Takes {@code --profile}, {@code
   * --threads} and {@code --transport} from the arguments, up to a {@code --}.
   *
   * @throws UsageException if an option is wrong
   */
  static World init(String[] args) {
    return ProcessRank.join(args);
  }

  /**
   * Runs a job of several ranks in this JVM, each on a thread of its own, and returns when all have
   * ended. Values between ranks go through their codecs, as they do between processes.
   *
   * <p>If ranks fail, this throws what the first of them threw, a checked exception wrapped in a
   * {@link TasklightException}. What the others threw is added to it as suppressed.
   */
  static void inProcess(int ranks, String[] args, Main main) {
    InProcessJob.run(ranks, args, main);
  }

  int rank();

  int ranks();

  /** The number of workers on this rank. */
  int threads();

  /** The name of the transport in use. */
  String transport();

  /** The arguments that are left for the program. */
  String[] args();

  /** Makes an empty graph. Graphs match across ranks by name. */
  Graph graph(String name);

  /** Starts a sequential flow, together with all ranks. No running graph may have the same name. */
  Flow flow(String name);

  void barrier();

  /** Returns the root's value on every rank. The other ranks' values are ignored. */
  <V> V broadcast(@Nullable V value, Codec<V> codec, int root);

  /** Returns all values in rank order on the root, and an empty list elsewhere. */
  <V> List<V> gather(V value, Codec<V> codec, int root);

  /** Returns copies of all values in rank order, on every rank. */
  <V> List<V> allGather(V value, Codec<V> codec);

  /**
   * Combines all values in rank order with an associative function; all get the same result. The
   * function gets copies, which it may change.
   */
  <V> V allReduce(V value, Codec<V> codec, BinaryOperator<V> combine);

  /**
   * The performance counters, on any ranks, that match any of the patterns. Not collective, and it
   * needs no profile.
   *
   * @throws IllegalArgumentException for a bad pattern, or an unknown type with no wildcard
   */
  CounterSet counters(String... patterns);

  /** This rank's profiler. */
  RankProfiler profiler();

  /**
   * Leaves the job once every rank does, and merges the trace if there is one. A rank that waits
   * for this one in a fence or a collective throws instead of hanging.
   *
   * @throws TasklightException if {@linkplain Run#close closing a run} that is still open throws,
   *     or if the job has a failure that no call has thrown
   */
  @Override
  void close();
}
