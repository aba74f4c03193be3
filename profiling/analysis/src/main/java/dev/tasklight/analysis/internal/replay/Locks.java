package dev.tasklight.analysis.internal.replay;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.metrics.BodyTime;
import dev.tasklight.analysis.internal.metrics.BodyTimes;
import dev.tasklight.analysis.internal.metrics.CoreGroup;
import dev.tasklight.analysis.internal.metrics.Place;
import dev.tasklight.trace.TracedTemplate;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The contended locks of a run. The trace has the time that tasks waited, and not the time that
 * they held a lock. But tasks of equal length wait only for a lock that is always in use, so a lock
 * counts as held whenever its tasks ran, shared evenly among them. That errs towards less speed-up.
 */
public final class Locks {
  /** Less waiting than this fraction of a template's time simply stays in its tasks. */
  private static final double LEAST_WAIT = 0.05;

  /** All locks of one class in one JVM, which the trace cannot tell apart. */
  static final class Lock {
    private long busyNs;
    private long busyUntilNs;
    private double activeNs;
  }

  /** The tasks of one template on one rank that wait for a lock. */
  private static final class Users {
    private final Lock lock;
    private final double activeFraction;
    private final LongSummaryStatistics durations = new LongSummaryStatistics();

    Users(Lock lock, double activeFraction) {
      this.lock = lock;
      this.activeFraction = activeFraction;
    }
  }

  private final ExecutedGraph graph;
  private final Map<Place, Users> users = new HashMap<>();
  private final Set<String> templates = new TreeSet<>();

  public Locks(ExecutedGraph graph, BodyTimes bodies) {
    this.graph = graph;
    Map<List<String>, Lock> locks = new HashMap<>();
    if (bodies.total().lockNs() > 0) {
      graph.forEachTask(task -> add(task, bodies, locks));
    }
  }

  private void add(long task, BodyTimes bodies, Map<List<String>, Lock> locks) {
    Place place = Place.of(graph, task);
    double waiting = bodies.at(place).fraction(BodyTime::lockNs);
    if (waiting < LEAST_WAIT) {
      return;
    }
    Users own = users.get(place);
    if (own == null) {
      TracedTemplate template = graph.template(task);
      List<String> name =
          List.of(
              CoreGroup.jvmOf(graph.trace().ranks().get(place.rank())), bodies.lockOf(template));
      own = new Users(locks.computeIfAbsent(name, fresh -> new Lock()), 1 - waiting);
      users.put(place, own);
      templates.add(graph.labels().of(template));
    }
    own.durations.accept(graph.durationNs(task));
    Lock lock = own.lock;
    lock.activeNs += graph.durationNs(task) * own.activeFraction;
    lock.busyNs += Math.max(0, graph.endNs(task) - Math.max(graph.beginNs(task), lock.busyUntilNs));
    lock.busyUntilNs = Math.max(lock.busyUntilNs, graph.endNs(task));
  }

  /** The labels of the templates that wait for a lock. */
  public Set<String> templates() {
    return templates;
  }

  /** Locks are unfair, so a task's own length says little, and each gets its template's mean. */
  double factorWithoutWait(long task) {
    Users own = usersOf(task);
    return own == null
        ? 1
        : own.durations.getAverage() * own.activeFraction / Math.max(1, graph.durationNs(task));
  }

  @Nullable Lock lockOf(long task) {
    Users own = usersOf(task);
    return own == null ? null : own.lock;
  }

  /** The fraction of its time, waits aside, for which a task holds this lock. */
  static double heldFraction(Lock lock) {
    return Math.min(1, lock.busyNs / Math.max(1, lock.activeNs));
  }

  private @Nullable Users usersOf(long task) {
    return users.isEmpty() ? null : users.get(Place.of(graph, task));
  }
}
