package dev.tasklight.profile.internal.services;

import dev.tasklight.profile.internal.record.Recorder;
import dev.tasklight.profile.internal.record.SharedStream;

import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.GcInfo;
import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.internal.format.Tags;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.management.ListenerNotFoundException;
import javax.management.Notification;
import javax.management.NotificationEmitter;
import javax.management.NotificationListener;
import javax.management.openmbean.CompositeData;

/** Records the collector's pauses, as the JVM announces them. */
public final class GcPauses implements NotificationListener {
  private record Pause(String collector, GcInfo info) {}

  private final Recorder recorder;
  private final SharedStream stream;
  private final GcClock clock = new GcClock();
  private final List<com.sun.management.GarbageCollectorMXBean> collectors = new ArrayList<>();
  private final Map<String, Long> lastIds = new HashMap<>();
  private boolean closed;

  public GcPauses(Recorder recorder) {
    this.recorder = recorder;
    stream = recorder.sharedStream(ThreadRole.SYSTEM, "gc");
  }

  /** A concurrent collector reports its whole cycles apart from its pauses. */
  static boolean countsPauses(GarbageCollectorMXBean collector) {
    return !collector.getName().endsWith("Cycles");
  }

  /** Loading the management classes takes tens of milliseconds, so it is not done on the caller. */
  public void start() {
    Thread loader =
        new Thread(() -> listen(ManagementFactory.getGarbageCollectorMXBeans()), "tasklight-gc");
    loader.setDaemon(true);
    loader.start();
  }

  @Override
  public synchronized void handleNotification(Notification notification, Object unused) {
    if (!closed && notification.getUserData() instanceof CompositeData data) {
      GarbageCollectionNotificationInfo news = GarbageCollectionNotificationInfo.from(data);
      clock.observe(news.getGcInfo().getEndTime(), notification.getTimeStamp());
      write(new Pause(news.getGcName(), news.getGcInfo()));
    }
  }

  public synchronized void close() {
    closed = true;
    // The last notifications may still be on their way.
    List<Pause> unheard = new ArrayList<>();
    for (var collector : collectors) {
      GcInfo last = collector.getLastGcInfo();
      if (last != null && last.getId() > lastIds.getOrDefault(collector.getName(), 0L)) {
        unheard.add(new Pause(collector.getName(), last));
      }
      try {
        ((NotificationEmitter) collector).removeNotificationListener(this);
      } catch (ListenerNotFoundException e) {
        throw new IllegalStateException(e);
      }
    }
    collectors.clear();
    unheard.sort(Comparator.comparingLong(pause -> pause.info().getEndTime()));
    if (!clock.isSet() && !unheard.isEmpty()) {
      long endMs = unheard.get(unheard.size() - 1).info().getEndTime();
      clock.observe(endMs, System.currentTimeMillis());
    }
    unheard.forEach(this::write);
  }

  private synchronized void listen(List<GarbageCollectorMXBean> all) {
    for (GarbageCollectorMXBean bean : all) {
      if (!closed
          && countsPauses(bean)
          && bean instanceof com.sun.management.GarbageCollectorMXBean collector
          && bean instanceof NotificationEmitter emitter) {
        emitter.addNotificationListener(this, null, null);
        collectors.add(collector);
        lastIds.put(collector.getName(), collector.getCollectionCount());
      }
    }
  }

  private void write(Pause pause) {
    lastIds.merge(pause.collector(), pause.info().getId(), Math::max);
    long endNs = Math.min(System.nanoTime(), clock.toNanoTime(pause.info().getEndTime()));
    if (recorder.isOn() && endNs > recorder.startNs) {
      long beginNs = Math.max(stream.lastNs(), clock.toNanoTime(pause.info().getStartTime()));
      int name = recorder.names.name(pause.collector());
      stream.span(Tags.GC, name, beginNs, Math.max(beginNs, endNs), false);
    }
  }
}
