package dev.tasklight.profile.internal.lifecycle;

import dev.tasklight.profile.internal.config.ProfileConfig;
import dev.tasklight.profile.internal.config.ProfileException;
import dev.tasklight.profile.internal.record.Recorder;
import dev.tasklight.profile.internal.record.ThreadBinding;
import dev.tasklight.profile.internal.record.ThreadRecorder;
import dev.tasklight.profile.internal.storage.RankInfo;
import dev.tasklight.profile.internal.storage.RunId;
import dev.tasklight.profile.internal.storage.Turnstile;
import dev.tasklight.trace.internal.support.Log;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Finds the session that a static call such as {@code Region.enter} means: that of the calling
 * thread, or of the thread which started it, or else that of the process's only rank.
 *
 * <p>If there is no such rank, a stand-in takes the call. The process's first stand-in records, if
 * a profile is set by property or environment. The next rank to start either takes it over, or
 * inherits its metadata and counters and ends it. If no rank starts, it ends with the JVM.
 */
public final class Sessions {
  /** How much a stand-in may hold in memory, waiting for a rank, before it gets its own files. */
  private static final long MAX_WAITING_BYTES = 64 << 20;

  private static final long POLL_NS = 100_000_000;
  private static final Map<Recorder, Session> RANKS = new ConcurrentHashMap<>();

  /** Its patience covers the start of a stand-in by the first thread that needs one. */
  private static final Turnstile TURNSTILE = new Turnstile(Duration.ofSeconds(5));

  private static @Nullable Session standIn;
  private static boolean isFirstSession = true;

  /** What the program last switched recording to while it had no rank. */
  private static Optional<Boolean> earlyChoice = Optional.empty();

  private static volatile boolean anyWantsEvents = ThisProcess.profile() != null;

  private Sessions() {}

  /** False if no region anywhere in the process can be recorded. */
  public static boolean anyWantsEvents() {
    return anyWantsEvents;
  }

  /**
   * For an annotation. It shows that the program is at work, so it claims the trace's directory.
   */
  public static ThreadRecorder currentThread() {
    ThreadRecorder thread = ThreadBinding.thread();
    if (thread == null) {
      return currentRecorder().attachAndClaim();
    }
    thread.recorder().claim().make();
    return thread;
  }

  public static Recorder currentRecorder() {
    Recorder bound = ThreadBinding.recorder();
    return bound != null ? bound : current().recorder();
  }

  public static Session current() {
    Recorder bound = ThreadBinding.recorder();
    Session rank = bound == null ? null : RANKS.get(bound);
    return rank != null ? rank : TURNSTILE.pass(Sessions::onlyRankOrStandIn);
  }

  /** Switches the calling thread's rank, or else the ranks of the next job. */
  public static void setOn(boolean on) {
    currentRecorder().setOn(on);
    synchronized (Sessions.class) {
      if (RANKS.isEmpty()) {
        earlyChoice = Optional.of(on);
      }
    }
  }

  /** Called once for a job, before its ranks in this process start. */
  public static synchronized Optional<Boolean> takeEarlyChoice() {
    Optional<Boolean> choice = earlyChoice;
    earlyChoice = Optional.empty();
    return choice;
  }

  /** On rank 0. A job of one rank goes on with the stand-in's run, if it has the same profile. */
  static synchronized RunId reserve(ProfileConfig config, RankInfo rankZero) {
    Session early = standIn;
    RunId started = early == null ? null : early.run();
    if (early != null && started != null) {
      if (rankZero.ranks() == 1 && early.records(config)) {
        return started;
      }
      // The job may want the same directory, so that run has to end before the ranks start.
      early.finishAlone();
      Session heir = Session.disabled();
      heir.inherit(early);
      standIn = heir;
    }
    return RunId.reserve(config, rankZero);
  }

  /** Starts a rank's session, or continues the one that annotations started before the rank did. */
  static Session start(ProfileConfig config, RankInfo rank, RunId run) {
    Session early = takeOverStandIn(config, rank, run);
    Session session = early != null ? early : new Session(config, System.nanoTime());
    session.place(rank, run);
    if (early == null) {
      session.startRecording();
      add(session);
    }
    return session;
  }

  @SuppressWarnings("ReferenceEquality") // A session has no other equality.
  static synchronized void remove(Session closed) {
    RANKS.remove(closed.recorder());
    if (standIn == closed) {
      standIn = null;
    }
    updateAnyWantsEvents();
  }

  private static synchronized @Nullable Session takeOverStandIn(
      ProfileConfig config, RankInfo rank, RunId run) {
    Session early = standIn;
    boolean ownsProcess = rank.rank() == 0 || !rank.transport().equals("local");
    if (early == null
        || !ownsProcess
        || !early.records(config)
        || (early.run() != null && !run.equals(early.run()))) {
      return null;
    }
    standIn = null;
    add(early);
    return early;
  }

  private static synchronized void add(Session rank) {
    isFirstSession = false;
    if (standIn != null) {
      rank.inherit(standIn);
      finishStandIn();
    }
    RANKS.put(rank.recorder(), rank);
    updateAnyWantsEvents();
  }

  private static Session onlyRankOrStandIn() {
    try {
      return findOrStart();
    } catch (ProfileException e) {
      Log.warn(String.valueOf(e.getMessage()));
      // With no runtime there is no start-up that could refuse, so the first annotation does.
      if (!ThisProcess.hasRuntime()) {
        System.exit(2);
      }
      return findOrStart();
    }
  }

  private static synchronized Session findOrStart() {
    if (RANKS.size() == 1) {
      return RANKS.values().iterator().next();
    }
    Session session = standIn;
    if (session == null) {
      String profile = isFirstSession ? ThisProcess.profile() : null;
      isFirstSession = false;
      session = profile == null ? Session.disabled() : startStandIn(ProfileConfig.parse(profile));
      standIn = session;
      updateAnyWantsEvents();
    }
    return session;
  }

  private static Session startStandIn(ProfileConfig config) {
    if (config.help().isPresent() && !ThisProcess.hasRuntime()) {
      System.out.print(config.help().get());
    }
    if (config.isOff()) {
      return Session.disabled();
    }
    // A lane reports work that is over, so the first annotation may tell of any time before it.
    long uptimeNs = TimeUnit.MILLISECONDS.toNanos(ManagementFactory.getRuntimeMXBean().getUptime());
    Session early = new Session(config, System.nanoTime() - uptimeNs);
    if (ThisProcess.isLaunched() && ThisProcess.hasRuntime()) {
      // This process will most likely become a rank, whose files must be in the job's directory.
      early.recorder().learnSecretsFrom(ThisProcess.arguments());
      early.recorder().timer().every(POLL_NS, Sessions::placeStandInIfFull);
    } else {
      early.placeAlone();
    }
    early.startRecording();
    Runtime.getRuntime().addShutdownHook(new Thread(Sessions::finishStandIn, "tasklight-exit"));
    return early;
  }

  private static synchronized void placeStandInIfFull() {
    if (standIn != null && standIn.recorder().waitingBytes() > MAX_WAITING_BYTES) {
      standIn.placeAloneOrClose();
    }
  }

  private static synchronized void finishStandIn() {
    if (standIn != null) {
      standIn.finishAlone();
    }
  }

  private static void updateAnyWantsEvents() {
    anyWantsEvents =
        (standIn != null && standIn.recorder().wantsEvents())
            || RANKS.keySet().stream().anyMatch(Recorder::wantsEvents);
  }
}
