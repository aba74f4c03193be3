package dev.tasklight.analysis.internal.export.otf2;

import com.sun.jna.Pointer;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TracedCounter;
import dev.tasklight.trace.TracedThread;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The counters, as OTF2's metrics. Pipit reads only the first metric class, and only ten members of
 * it, and fails on any other class in a thread's events. So ten counters make up that class, and
 * the samples of any others go to a location of their own beside the thread, which Pipit passes
 * over.
 */
final class Otf2Metrics {
  static final int SHARED_CLASS = 0;

  private static final int MOST_SHARED = 10;
  private static final byte METRIC_USER = 3;
  private static final byte ACCUMULATED_START = 0;
  private static final byte ABSOLUTE_POINT = 17;
  private static final byte DECIMAL = 1;
  private static final byte ASYNCHRONOUS = 2;
  private static final byte RECORDER_ABSTRACT = 1;
  private static final byte RECORDER_CPU = 2;
  private static final byte METRIC_LOCATION = 3;
  private static final byte SCOPE_LOCATION_GROUP = 1;

  private record Instance(TracedThread thread, int member) {}

  private final Otf2Archive archive;
  private final Otf2Definitions definitions;
  private final long firstLocation;

  /** The counters that tasks add to come first, then the sampled ones. */
  private final List<TracedCounter> members = new ArrayList<>();

  private final Map<TracedCounter, Integer> memberOfSampled = new HashMap<>();
  private final Map<Instance, Integer> instances = new LinkedHashMap<>();
  private final int addedCount;
  private final int sharedCount;

  Otf2Metrics(Otf2Archive archive, Otf2Definitions definitions, Trace trace, Census census) {
    this.archive = archive;
    this.definitions = definitions;
    firstLocation = (long) trace.threads().size() + trace.ranks().size();
    trace.counters().stream()
        .filter(counter -> census.added.contains(counter.name()))
        .limit(MOST_SHARED)
        .forEach(members::add);
    addedCount = members.size();
    for (TracedCounter counter : census.sampled) {
      memberOfSampled.put(counter, members.size());
      members.add(counter);
    }
    sharedCount = Math.min(members.size(), MOST_SHARED);
  }

  /** The shared class's first members, which count up from the start of each thread. */
  List<TracedCounter> added() {
    return members.subList(0, addedCount);
  }

  /** Values for the shared class, with none given. */
  double[] blank() {
    double[] values = new double[sharedCount];
    Arrays.fill(values, Double.NaN);
    return values;
  }

  /** Writes a sample, and returns whether it went among the thread's own events. */
  boolean sample(TracedThread thread, long timeNs, TracedCounter counter, double value)
      throws IOException {
    int member = Objects.requireNonNull(memberOfSampled.get(counter));
    if (member < sharedCount) {
      double[] values = blank();
      values[member] = value;
      write(thread.index(), timeNs, SHARED_CLASS, values);
      return true;
    }
    // Classes and instances are numbered in one row.
    int fresh = classOf(members.size()) + instances.size();
    int instance = instances.computeIfAbsent(new Instance(thread, member), key -> fresh);
    write(firstLocation + thread.index(), timeNs, instance, new double[] {value});
    return false;
  }

  void write(long location, long timeNs, int metric, double[] values) throws IOException {
    byte[] types = new byte[values.length];
    Arrays.fill(types, Otf2Definitions.DOUBLE);
    archive.check(
        archive.lib.EvtWriter_Metric(
            archive.events(location),
            archive.attributes,
            timeNs,
            metric,
            (byte) values.length,
            types,
            values));
  }

  /** Call this after the last event, and once the ranks are defined. */
  void define() throws IOException {
    Pointer writer = archive.definitions();
    defineClasses(writer);
    for (TracedThread thread :
        instances.keySet().stream().map(Instance::thread).distinct().toList()) {
      definitions.location(
          firstLocation + thread.index(),
          thread.name() + " counters",
          METRIC_LOCATION,
          thread.rank());
    }
    for (Map.Entry<Instance, Integer> each : instances.entrySet()) {
      TracedThread thread = each.getKey().thread();
      archive.check(
          archive.lib.GlobalDefWriter_WriteMetricInstance(
              writer,
              each.getValue(),
              classOf(each.getKey().member()),
              firstLocation + thread.index(),
              SCOPE_LOCATION_GROUP,
              thread.rank()));
    }
  }

  private void defineClasses(Pointer writer) throws IOException {
    for (int member = 0; member < members.size(); member++) {
      archive.check(
          archive.lib.GlobalDefWriter_WriteMetricMember(
              writer,
              member,
              definitions.string(members.get(member).name()),
              definitions.string(""),
              METRIC_USER,
              member < addedCount ? ACCUMULATED_START : ABSOLUTE_POINT,
              Otf2Definitions.DOUBLE,
              DECIMAL,
              0,
              definitions.string(members.get(member).unit())));
    }
    if (sharedCount > 0) {
      int[] shared = new int[sharedCount];
      Arrays.setAll(shared, member -> member);
      archive.check(
          archive.lib.GlobalDefWriter_WriteMetricClass(
              writer, SHARED_CLASS, (byte) sharedCount, shared, ASYNCHRONOUS, RECORDER_CPU));
    }
    for (int member = sharedCount; member < members.size(); member++) {
      archive.check(
          archive.lib.GlobalDefWriter_WriteMetricClass(
              writer,
              classOf(member),
              (byte) 1,
              new int[] {member},
              ASYNCHRONOUS,
              RECORDER_ABSTRACT));
    }
  }

  private int classOf(int unsharedMember) {
    return 1 + unsharedMember - sharedCount;
  }
}
