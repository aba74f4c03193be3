package dev.tasklight.internal.world;

import dev.tasklight.Codec;
import dev.tasklight.Codecs;
import dev.tasklight.Flow;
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
import dev.tasklight.internal.diagnose.Watchdog;
import dev.tasklight.internal.flow.FlowHandle;
import dev.tasklight.internal.route.TaskWorker;
import dev.tasklight.internal.run.FullHeap;
import dev.tasklight.internal.run.Runs;
import dev.tasklight.internal.run.SeenFailures;
import dev.tasklight.internal.run.Services;
import dev.tasklight.internal.run.ThreadContexts;
import dev.tasklight.internal.schedule.Scheduler;
import dev.tasklight.internal.schedule.ThreadContext;
import dev.tasklight.internal.tracing.Tracing;
import dev.tasklight.profile.CounterSet;
import dev.tasklight.profile.RankProfiler;
import dev.tasklight.profile.internal.lifecycle.SessionStarter;
import dev.tasklight.profile.internal.record.Recorder;
import dev.tasklight.trace.Activity;
import dev.tasklight.trace.NoteKind;
import dev.tasklight.trace.ThreadRole;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@link World} of one rank. It puts the rank's parts together, and owns them. */
public final class Rank implements World {
  /** Bounds the search of an exception's causes, which may form a cycle. */
  private static final int MOST_WRAPPERS = 16;

  private final List<String> args;
  private final SeenFailures seen = new SeenFailures();
  private final Services services;
  private final Tracing tracing;
  private final ThreadContexts contexts;
  private final FullHeap fullHeap;
  private final Runs runs;
  private final ProgressThread progress;
  private final Shutdown shutdown;

  /** Joins a job over an open transport, which this rank then owns. All ranks do so together. */
  Rank(Transport transport, Options options, SessionStarter starter, RankSettings settings) {
    args = options.args();
    Messenger messenger = new Messenger(transport, settings.idlePolicy());
    Failures failures = Failures.attachTo(messenger, transport, seen::exceptionOf);
    Collectives collectives = new Collectives(messenger, failures);
    Scheduler scheduler = new Scheduler(messenger, settings.workers());
    messenger
        .flowControl()
        .setBudget(options.backlog().orElse(settings.defaultBacklog(transport.ranks())));
    tracing = startTracing(messenger, collectives, scheduler, options, starter);
    Recorder recorder = tracing.recorder;
    services =
        new Services(messenger, collectives, failures, scheduler, recorder, options.checked());
    contexts = new ThreadContexts(scheduler, recorder);
    fullHeap = new FullHeap(services);
    FullHeap heap = fullHeap;
    recorder.watchBacklog(() -> heap.census().backlogs());
    runs = new Runs(services, contexts, seen, fullHeap, Shutdown.BODY_PATIENCE);
    progress =
        new ProgressThread(
            messenger, failures, () -> contexts.attach(ThreadRole.PROGRESS, "progress"));
    shutdown =
        new Shutdown(
            services, contexts, runs, fullHeap, seen, tracing, progress, settings.ownProcess());
    settings.recording().ifPresent(recorder::setOn);
  }

  static Rank open(Transport transport, Options options, RankSettings settings) {
    SessionStarter starter =
        new SessionStarter(
            transport.rank(),
            transport.ranks(),
            settings.workers(),
            transport.name(),
            settings.jobId(),
            options.args());
    Rank rank = new Rank(transport, options, starter, settings);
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
    return new GraphBuilder(name, runs, services.recorder().samples());
  }

  @Override
  public Flow flow(String name) {
    return new FlowHandle(name, runs, services);
  }

  @Override
  public void barrier() {
    collective("barrier", (context, call) -> services.collectives().sum(context, call));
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
            (context, call) ->
                services
                    .collectives()
                    .allReduce(context, call, own, format, (a, b) -> a.isEmpty() ? b : a))
        .get(0);
  }

  @Override
  public <V> List<V> gather(V value, Codec<V> codec, int root) {
    checkRoot(root);
    Format<V> format = ValueEncoder.formatOf(codec);
    return collective(
        "gather to rank " + root,
        (context, call) -> services.collectives().gather(context, call, value, format, root));
  }

  @Override
  public <V> List<V> allGather(V value, Codec<V> codec) {
    List<V> own = List.of(Objects.requireNonNull(value, "the value is null"));
    Format<List<V>> format = ValueEncoder.formatOf(Codecs.list(codec));
    BinaryOperator<List<V>> append = (a, b) -> Stream.concat(a.stream(), b.stream()).toList();
    return collective(
        "allGather",
        (context, call) -> services.collectives().allReduce(context, call, own, format, append));
  }

  @Override
  public <V> V allReduce(V value, Codec<V> codec, BinaryOperator<V> combine) {
    Format<V> format = ValueEncoder.formatOf(codec);
    return collective(
        "allReduce",
        (context, call) -> services.collectives().allReduce(context, call, value, format, combine));
  }

  @Override
  public CounterSet counters(String... patterns) {
    runs.checkOpen();
    return tracing.session.counters(patterns);
  }

  @Override
  public RankProfiler profiler() {
    return tracing.session;
  }

  @Override
  public void close() {
    shutdown.close();
  }

  /**
   * Tells the other ranks that this one's program has thrown, unless they know the cause already.
   */
  void failJob(Throwable thrown) {
    shutdown.noteMainThrew();
    if (!isKnownToAll(thrown) && !shutdown.isLeaving()) {
      seen.add(Failure.JOB);
      services.failures().raiseError(contexts.any(), "the program", thrown);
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
    services.failures().relieveHeapWith(fullHeap::recover);
    try {
      tracing.begin(contexts.any(), services.failures());
      startThreads(options);
    } finally { // As the job closes, rank 0 asks even a rank that could not start.
      tracing.link.connect(
          tracing.session, services.failures(), contexts, services.scheduler(), runs::waitingTasks);
    }
    tracing.session.startServices();
  }

  private void startThreads(Options options) {
    Scheduler scheduler = services.scheduler();
    Recorder recorder = services.recorder();
    scheduler.start(
        index ->
            new TaskWorker(scheduler, recorder.attach(ThreadRole.WORKER, "worker " + index), index),
        shutdown::onWorkerFailure);
    if (ranks() > 1) {
      progress.add(tracing.clock::refresh);
      progress.add(shutdown::poll);
    }
    if (options.watchdog().isPresent()) {
      Watchdog watchdog =
          new Watchdog(
              options.watchdog().get(),
              rank(),
              scheduler,
              services.failures(),
              recorder,
              shutdown::isLeaving);
      watchdog.watch(services.collectives());
      watchdog.watchStages(runs::takeOverdueTasks);
      progress.add(watchdog::poll);
    }
    progress.start();
  }

  private void onFailure(Failure failure) {
    runs.endFailed();
    if (failure.rank() == rank()) {
      services.recorder().note(NoteKind.FAILURE, failure.fullText());
    }
  }

  private <V> V collective(String label, BiFunction<ThreadContext, Call, V> steps) {
    runs.checkOpen();
    ThreadContext context = contexts.outside(label);
    services.recorder().claim().expect();
    context.recorder.begin(Activity.COLLECTIVE);
    context.recorder.collective.begin();
    try {
      V result = steps.apply(context, Call.onWorld(label));
      context.recorder.collective.end(label);
      seen.clearRecent();
      return result;
    } finally {
      context.recorder.end(Activity.COLLECTIVE);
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
      SessionStarter starter) {
    ThreadContext context =
        new ThreadContext(scheduler, Recorder.off().attach(ThreadRole.USER, "set-up"));
    try {
      return Tracing.start(
          messenger, collectives, context, options.profile(), options.refusal(), starter);
    } catch (RuntimeException | Error e) {
      // All ranks agree on a refusal, so they can leave in good order.
      Shutdown.drain(messenger, context, Shutdown.HASTY_DRAIN);
      messenger.close(context, e instanceof UsageException);
      throw e;
    }
  }
}
