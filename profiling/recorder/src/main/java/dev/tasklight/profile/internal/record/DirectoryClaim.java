package dev.tasklight.profile.internal.record;

import dev.tasklight.profile.internal.storage.BlockRouter;
import dev.tasklight.profile.internal.storage.RunId;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a rank's profile is kept. A program that refuses its arguments has made a World
 * but done nothing with it, and must not push aside the trace of a real run. So a rank claims the
 * trace's directory only at its first graph or annotation, and otherwise decides at its end.
 */
public final class DirectoryClaim {
  private static final long POLL_NS = 100_000_000;

  /**
   * How much reason a rank has to keep or drop its profile. For the job, the last in this order
   * that any rank has decides.
   */
  public enum Interest {
    NOTHING,
    /** It has something to show, such as a collective. */
    SOMETHING,
    /** Its program has said that it will not run. */
    REFUSED,
    CLAIMED
  }

  private final BlockRouter router;
  private volatile @Nullable RunId run;
  private Interest interest = Interest.NOTHING;
  private volatile boolean settled;
  private volatile boolean discarded;

  /** A recorder that is off has nothing to claim. */
  DirectoryClaim(BlockRouter router, boolean off) {
    this.router = router;
    settled = off;
  }

  /** Claims the directory, or will as soon as the rank has one. Later calls cost one read. */
  public void make() {
    if (!settled) {
      makeOnce();
    }
  }

  /** Has the profile kept at the end, even if no graph is ever started. */
  public void expect() {
    if (!settled) {
      raiseTo(Interest.SOMETHING);
    }
  }

  /** Has the profile dropped at the end, unless a graph is started or an annotation made. */
  public void forgo() {
    raiseTo(Interest.REFUSED);
  }

  public synchronized Interest interest() {
    return interest;
  }

  /** Whether a job that closes in good order keeps its profile. */
  public synchronized boolean isKeptAtClose(Interest ofJob) {
    return switch (ofJob) {
      case NOTHING -> run == null || !run.displacesEarlierRun();
      case SOMETHING, CLAIMED -> true;
      case REFUSED -> false;
    };
  }

  /** Removes the rank's files, unless it has claimed the directory. */
  public synchronized void discard() {
    if (!settled) {
      settled = true;
      discarded = true;
      router.discardFiles();
    }
  }

  /** Decides for a rank that ends without the others. */
  public synchronized void settleAlone() {
    if (interest == Interest.SOMETHING || interest == Interest.CLAIMED || isMadeByAnotherRank()) {
      make();
    } else {
      discard();
    }
  }

  /**
   * After a signal or a warning the profile is kept, unless it would push an earlier run aside: a
   * launcher also signals the slower ranks of a program that refuses its arguments.
   */
  synchronized void expectUnlessDisplacing() {
    if (isKeptAtClose(Interest.NOTHING)) {
      expect();
    }
  }

  /** The run's directory, if a trace is written and has not been discarded. */
  public Optional<Path> directory() {
    RunId placed = run;
    return placed == null || discarded
        ? Optional.empty()
        : Optional.of(Path.of(placed.directory()));
  }

  synchronized void place(RunId placed) {
    run = placed;
  }

  /**
   * Called once all ranks have their files. A rank follows the first one that claims, so that the
   * directory does not go on holding parts of two runs.
   */
  public synchronized void follow(BackgroundTimer timer) {
    if (interest == Interest.CLAIMED || isMadeByAnotherRank()) {
      make();
    } else if (!settled && run != null && run.displacesEarlierRun()) {
      timer.after(POLL_NS, () -> follow(timer));
    }
  }

  private synchronized void makeOnce() {
    if (!settled) {
      interest = Interest.CLAIMED;
      if (run != null) {
        router.claimDirectory();
        settled = true;
      }
    }
  }

  private synchronized void raiseTo(Interest least) {
    interest = interest.compareTo(least) < 0 ? least : interest;
  }

  private synchronized boolean isMadeByAnotherRank() {
    return run != null
        && run.displacesEarlierRun()
        && Files.isDirectory(Path.of(run.directory(), run.aside()));
  }
}
