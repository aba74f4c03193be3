package dev.tasklight.profile.internal.measure;

import com.sun.management.ThreadMXBean;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;

/** The JVM's own meters. Loading this class takes some tens of milliseconds. */
public final class Jvm {
  static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  /** A concurrent collector reports its whole cycles apart from its pauses. Those are left out. */
  public static final List<GarbageCollectorMXBean> PAUSING_COLLECTORS =
      ManagementFactory.getGarbageCollectorMXBeans().stream()
          .filter(collector -> !collector.getName().endsWith("Cycles"))
          .toList();

  private Jvm() {}

  /** The number of the collector's pauses so far. */
  public static long gcCount() {
    long count = 0;
    for (int i = 0; i < PAUSING_COLLECTORS.size(); i++) {
      count += PAUSING_COLLECTORS.get(i).getCollectionCount();
    }
    return count;
  }

  /** The time of the collector's pauses so far. */
  public static long gcMs() {
    long ms = 0;
    for (int i = 0; i < PAUSING_COLLECTORS.size(); i++) {
      ms += PAUSING_COLLECTORS.get(i).getCollectionTime();
    }
    return ms;
  }
}
