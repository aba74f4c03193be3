package dev.tasklight.internal.world;

import dev.tasklight.Codec;
import dev.tasklight.Codecs;
import dev.tasklight.Graph;
import dev.tasklight.GraphStuckException;
import dev.tasklight.TasklightException;
import dev.tasklight.UsageException;
import dev.tasklight.World;
import dev.tasklight.comm.internal.collective.Call;
import dev.tasklight.comm.internal.collective.Collectives;
import dev.tasklight.comm.internal.collective.Format;
import dev.tasklight.comm.internal.failure.Failure;
import dev.tasklight.comm.internal.failure.Failures;
import dev.tasklight.comm.internal.message.Messenger;
import dev.tasklight.comm.internal.transport.Transport;
import dev.tasklight.internal.api.GraphBuilder;
import dev.tasklight.internal.codec.ValueEncoder;
import dev.tasklight.internal.run.Agents;
import dev.tasklight.internal.run.Runs;
import dev.tasklight.internal.run.SeenFailures;
import dev.tasklight.internal.schedule.Agent;
import dev.tasklight.internal.schedule.Scheduler;
import dev.tasklight.internal.task.Services;
import dev.tasklight.profile.CounterSet;
import dev.tasklight.profile.RankProfiler;
import dev.tasklight.profile.internal.lifecycle.ThisProcess;
import dev.tasklight.profile.internal.record.Recorder;
import dev.tasklight.profile.internal.storage.RankInfo;
import dev.tasklight.trace.Activity;
import dev.tasklight.trace.NoteKind;
import dev.tasklight.trace.ThreadRole;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** The {@link World} of one rank. All of the rank's state hangs off it. */
public final class Rank implements World {
  /** Bounds the search of an exception's causes, which may form a cycle. */
  private static final int MOST_WRAPPERS = 16;

  private final List<String> args;
  private final SeenFailures seen = new SeenFailures();
  private final Services services;
  private final Tracing tracing;
  private final Agents agents;
  private final Runs runs;
  private final Background background;
  private final Shutdown shutdown;

  /** Joins a job over an open transport, which this rank then owns. All ranks do so together. */
  Rank(Transport transport, Options options, RankInfo info, Seat seat) {
    args = options.args();
    Messenger messenger = new Messenger(transport, seat.pace());
    Failures failures = Failures.attachTo(messenger, transport, seen::exceptionOf);
    Collectives collectives = new Collectives(messenger, failures);
    Scheduler scheduler = new Scheduler(messenger, info.workers());
    messenger.watchBacklog(scheduler::backlog);
    tracing = startTracing(messenger, collectives, scheduler, options, info);
    Recorder recorder = tracing.recorder;
    services =
        new Services(messenger, collectives, failures, scheduler, recorder, options.checked());
    agents = new Agents(scheduler, recorder);
    runs = new Runs(services, agents, seen, Shutdown.BODY_PATIENCE);
    background = new Background(services, () -> agents.attach(ThreadRole.PROGRESS, "progress"));
    shutdown = new Shutdown(services, agents, runs, seen, tracing, background, seat.ownProcess());
    seat.recording().ifPresent(recorder::setOn);
  }

  static Rank open(Transport transport, Options options, Seat seat) {
    RankInfo info =
        new RankInfo(
            transport.rank(),
            transport.ranks(),
            seat.workers(),
            transport.name(),
            ThisProcess.find(),
            seat.jobId(),
            options.args());
    Rank rank = new Rank(transport, options, info, seat);
    try {
      rank.start(options);
    } catch (RuntimeException | Error e) {
      try (rank) {
        rank.failJob(e);
        throw e;
      }
    }
    return rank;
  }

  @Override
  public int rank() {
    return services.rank();
  }

  @Override
  public int ranks() {
    return services.ranks();
  }

  @Override
  public int threads() {
    return services.scheduler().workers();
  }

  @Override
  public String transport() {
    return services.messenger().transportName();
  }

  @Override
  public String[] args() {
    return args.toArray(String[]::new);
  }

  @Override
  public Graph graph(String name) {
    runs.checkOpen();
    return new GraphBuilder(name, runs);
  }

  @Override
  public void barrier() {
    collective("barrier", (agent, call) -> services.collectives().sum(agent, call));
  }

  @Override
  public <V> V broadcast(@Nullable V value, Codec<V> codec, int root) {
    checkRoot(root);
    List<V> own =
        root == rank()
            ? List.of(Objects.requireNonNull(value, "the root's value is null"))
            : List.of();
    Format<List<V>> format = ValueEncoder.formatOf(Codecs.list(codec));
    return collective(
            "broadcast from rank " + root,
            (agent, call) ->
                services
                    .collectives()
                    .allReduce(agent, call, own, format, (a, b) -> a.isEmpty() ? b : a))
        .get(0);
  }

  @Override
  public <V> List<V> gather(V value, Codec<V> codec, int root) {
    checkRoot(root);
    Format<V> format = ValueEncoder.formatOf(codec);
    return collective(
        "gather to rank " + root,
        (agent, call) -> services.collectives().gather(agent, call, value, format, root));
  }

  @Override
  public <V> V allReduce(V value, Codec<V> codec, BinaryOperator<V> combine) {
    Format<V> format = ValueEncoder.formatOf(codec);
    return collective(
        "allReduce",
        (agent, call) -> services.collectives().allReduce(agent, call, value, format, combine));
  }

  @Override
  public CounterSet counters(String... patterns) {
    runs.checkOpen();
    return services.recorder().services().counters(patterns);
  }

  @Override
  public RankProfiler profiler() {
    return services.recorder().services();
  }

  @Override
  public void close() {
    shutdown.close();
  }

  /** Tells the other ranks that this one's program has thrown, unless a known failure made it. */
  void failJob(Throwable thrown) {
    shutdown.noteMainThrew();
    if (!isKnownToAll(thrown) && !shutdown.isLeaving()) {
      seen.add(Failure.JOB);
      services.failures().raiseError(agents.any(), "the program", thrown);
    }
  }

  /** Whether the exception is, or wraps, one that the other ranks get from their own calls. */
  private boolean isKnownToAll(Throwable thrown) {
    Throwable cause = thrown;
    for (int depth = 0; cause != null && depth < MOST_WRAPPERS; depth++) {
      if (cause instanceof GraphStuckException
          || (cause instanceof TasklightException && !seen.recent().isEmpty())) {
        return true;
      }
      cause = cause.getCause();
    }
    return false;
  }

  Services services() {
    return services;
  }

  private void start(Options options) {
    services.failures().observe(this::onFailure);
    services.failures().relieveHeapWith(runs::relieveHeap);
    try {
      tracing.begin(agents.any(), services.failures());
      startThreads(options);
    } finally { // As the job closes, rank 0 asks even a rank that could not start.
      tracing.link.connect(services, agents, runs);
    }
    services.recorder().services().start();
  }

  private void startThreads(Options options) {
    services
        .scheduler()
        .start(
            index -> services.recorder().attach(ThreadRole.WORKER, "worker " + index),
            shutdown::onWorkerFailure);
    if (ranks() > 1) {
      background.add(tracing.clock::refresh);
      background.add(shutdown::patrol);
    }
    if (options.watchdog().isPresent()) {
      Watchdog watchdog = new Watchdog(options.watchdog().get(), services, shutdown::isLeaving);
      watchdog.watchCollectives();
      background.add(watchdog::patrol);
    }
    background.start();
  }

  private void onFailure(Failure failure) {
    runs.endFailed();
    if (failure.rank() == rank()) {
      services.recorder().note(NoteKind.FAILURE, failure.fullText());
    }
  }

  private <V> V collective(String label, BiFunction<Agent, Call, V> steps) {
    runs.checkOpen();
    Agent agent = agents.outside(label);
    services.recorder().claim().expect();
    agent.recorder.begin(Activity.COLLECTIVE);
    try {
      V result = steps.apply(agent, Call.onWorld(label));
      seen.outlive();
      return result;
    } finally {
      agent.recorder.end(Activity.COLLECTIVE);
    }
  }

  private void checkRoot(int root) {
    if (root < 0 || root >= ranks()) {
      throw new IllegalArgumentException(
          "the root must be a rank from 0 to " + (ranks() - 1) + ": " + root);
    }
  }

  private static Tracing startTracing(
      Messenger messenger,
      Collectives collectives,
      Scheduler scheduler,
      Options options,
      RankInfo info) {
    Agent agent = new Agent(scheduler, Recorder.off().attach(ThreadRole.USER, "set-up"));
    try {
      return Tracing.start(messenger, collectives, agent, options, info);
    } catch (RuntimeException | Error e) {
      // All ranks agree on a refusal, so they can leave in good order.
      Shutdown.drain(messenger, agent, Shutdown.HASTY_DRAIN);
      messenger.close(agent, e instanceof UsageException);
      throw e;
    }
  }
}
