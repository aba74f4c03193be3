package dev.tasklight.internal.tracing;

import dev.tasklight.Codecs;
import dev.tasklight.UsageException;
import dev.tasklight.comm.internal.clock.ClockProbes;
import dev.tasklight.comm.internal.collective.Call;
import dev.tasklight.comm.internal.collective.Collectives;
import dev.tasklight.comm.internal.collective.Format;
import dev.tasklight.comm.internal.failure.Failure;
import dev.tasklight.comm.internal.failure.Failures;
import dev.tasklight.comm.internal.message.Messenger;
import dev.tasklight.comm.internal.message.Traffic;
import dev.tasklight.internal.codec.ValueEncoder;
import dev.tasklight.internal.schedule.ThreadContext;
import dev.tasklight.profile.internal.lifecycle.Session;
import dev.tasklight.profile.internal.lifecycle.SessionStarter;
import dev.tasklight.profile.internal.lifecycle.SessionStarter.Plan;
import dev.tasklight.profile.internal.record.DirectoryClaim;
import dev.tasklight.profile.internal.record.Recorder;
import dev.tasklight.trace.MessageKind;
import dev.tasklight.trace.internal.support.Log;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;

/** The start and the end of a job's trace, on which all ranks agree. */
public final class Tracing {
  private static final Format<List<String>> WORDS =
      ValueEncoder.formatOf(Codecs.list(Codecs.STRING));
  private static final Call SET_UP = Call.onWorld("World.init");

  public final Session session;
  public final Recorder recorder;
  public final ClockProbes clock;
  public final ProfilerLink link;
  private final Messenger messenger;
  private final Collectives collectives;
  private final boolean ownClock;

  /** Whether the job is profiled, and some rank reads another clock than rank 0. */
  private volatile boolean clocksDiffer;

  private Tracing(
      Messenger messenger,
      Collectives collectives,
      ProfilerLink link,
      Session session,
      boolean ownClock) {
    this.link = link;
    this.messenger = messenger;
    this.collectives = collectives;
    this.session = session;
    recorder = session.recorder();
    this.ownClock = ownClock;
    clock =
        new ClockProbes(
            messenger,
            recorder::clockProbe,
            new ClockProbes.Clock(Recorder.clockId(), !ownClock, System::nanoTime));
    messenger.register(MessageKind.CLOCK, clock);
  }

  /**
   * Starts this rank's recorder as rank 0's profile string says, since launchers do not always pass
   * the environment on. If any rank cannot, all throw {@link UsageException}.
   */
  public static Tracing start(
      Messenger messenger,
      Collectives collectives,
      ThreadContext context,
      String profile,
      String refusal,
      SessionStarter starter) {
    ProfilerLink link = ProfilerLink.listenOn(messenger);
    List<String> refusals = refusal.isEmpty() ? List.of() : List.of(refusal);
    UnaryOperator<List<String>> decide =
        all -> (all.isEmpty() ? starter.plan(profile) : Plan.refusing(all.get(0))).words();
    Plan plan =
        Plan.of(collectives.allReduce(context, SET_UP, refusals, WORDS, Tracing::first, decide));
    if (!plan.refusal().isEmpty()) {
      throw new UsageException(plan.refusal(), messenger.rank());
    }
    Session session = Session.disabled();
    try {
      session = starter.start(plan);
    } catch (IOException e) {
      refusals = List.of("on rank " + messenger.rank() + ": " + e.getMessage());
    }
    if (!plan.isOff()) {
      refusals = collectives.allReduce(context, SET_UP, refusals, WORDS, Tracing::first);
    }
    if (!refusals.isEmpty()) {
      session.recorder().claim().discard();
      session.close();
      // The first rank to exit gets the others killed, so all clear up first.
      collectives.barrier(context, SET_UP);
      throw new UsageException(refusals.get(0), messenger.rank());
    }
    return new Tracing(messenger, collectives, link, session, plan.needsClockProbes());
  }

  /** Begins to count messages, once every rank has a context that can record them. */
  public void begin(ThreadContext context, Failures failures) {
    if (recorder.isEnabled()) {
      clocksDiffer = collectives.sum(context, SET_UP, ownClock ? 1 : 0)[0] > 0;
    }
    messenger.setCounting(true);
    if (clocksDiffer) {
      clock.measure(context, ClockProbes.Occasion.START, () -> failures.find(Failure.JOB) != null);
    }
  }

  /** Ends the trace with every counted message received, and merges it. All ranks call this. */
  public void finish(ThreadContext context, Failures failures) {
    if (!recorder.isEnabled()) {
      return;
    }
    if (!settleClaim(context)) {
      collectives.barrier(context, Call.CLOSE);
      return;
    }
    if (clocksDiffer) {
      clock.measure(context, ClockProbes.Occasion.END, failures::isRankLost);
    }
    session.finishServices();
    collectives.barrier(context, Call.CLOSE);
    messenger.setCounting(false);
    Traffic traffic = messenger.traffic();
    long inFlight = 1;
    while (inFlight != 0) {
      long balance = traffic.total(Traffic.Count.SENT) - traffic.total(Traffic.Count.RECEIVED);
      inFlight = collectives.sum(context, Call.CLOSE, balance)[0];
    }
    traffic.recordTotals(recorder);
    session.close();
    collectives.barrier(context, Call.CLOSE);
    if (messenger.rank() == 0) {
      session.gatherAndMerge();
    }
    // A rank that exits with an error gets the others killed, so none leaves during the merge.
    collectives.barrier(context, Call.CLOSE);
  }

  /**
   * Ends this rank's part, whether or not the others are still there. If the process is dying, an
   * unfinished trace is left open, so that it shows the rank as cut off, with its running tasks.
   */
  public void close(boolean dying) {
    if (!dying) {
      session.close();
    }
    session.disconnect();
  }

  /** Has all ranks keep the profile or all drop it, and returns whether it is kept. */
  private boolean settleClaim(ThreadContext context) {
    DirectoryClaim claim = recorder.claim();
    List<String> own = List.of(claim.interest().name());
    BinaryOperator<List<String>> stronger =
        BinaryOperator.maxBy(Comparator.comparing(Tracing::interestOf));
    DirectoryClaim.Interest ofJob =
        interestOf(collectives.allReduce(context, Call.CLOSE, own, WORDS, stronger));
    if (claim.isKeptAtClose(ofJob)) {
      claim.make();
      return true;
    }
    if (ofJob == DirectoryClaim.Interest.NOTHING && messenger.rank() == 0) {
      claim
          .directory()
          .ifPresent(path -> Log.info("nothing ran, so the earlier trace stays in " + path));
    }
    claim.discard();
    return false;
  }

  private static DirectoryClaim.Interest interestOf(List<String> words) {
    return DirectoryClaim.Interest.valueOf(words.get(0));
  }

  private static List<String> first(List<String> refusals, List<String> others) {
    return refusals.isEmpty() ? others : refusals;
  }
}
