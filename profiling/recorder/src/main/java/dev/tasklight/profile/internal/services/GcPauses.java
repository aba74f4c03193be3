package dev.tasklight.profile.internal.services;

import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.GcInfo;
import dev.tasklight.profile.internal.measure.Jvm;
import dev.tasklight.profile.internal.measure.ProcessMeter;
import dev.tasklight.profile.internal.record.Recorder;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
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

  private final GcClock clock = new GcClock();
  private final List<com.sun.management.GarbageCollectorMXBean> collectors = new ArrayList<>();
  private final Map<String, Long> lastIds = new HashMap<>();
  private final List<String> heapPools = new ArrayList<>();
  private boolean closed;

  public GcPauses(Recorder recorder) {
    this.recorder = recorder;
  }

  /** Loading the management classes takes tens of milliseconds, so it is not done on the caller. */
  public void start() {
    Thread loader = new Thread(() -> listen(Jvm.PAUSING_COLLECTORS), "tasklight-gc");
    loader.setDaemon(true);
    loader.start();
  }

  @Override
  public synchronized void handleNotification(Notification notification, Object unused) {
    if (!closed && notification.getUserData() instanceof CompositeData data) {
      GarbageCollectionNotificationInfo notice = GarbageCollectionNotificationInfo.from(data);
      clock.observe(notice.getGcInfo().getEndTime(), notification.getTimeStamp());
      write(new Pause(notice.getGcName(), notice.getGcInfo()));
    }
  }

  public synchronized void close() {
    closed = true;
    // The last notifications may still be on their way.
    List<Pause> unreported = new ArrayList<>();
    for (var collector : collectors) {
      GcInfo last = collector.getLastGcInfo();
      if (last != null && last.getId() > lastIds.getOrDefault(collector.getName(), 0L)) {
        unreported.add(new Pause(collector.getName(), last));
      }
      try {
        ((NotificationEmitter) collector).removeNotificationListener(this);
      } catch (ListenerNotFoundException e) {
        throw new IllegalStateException(e);
      }
    }
    collectors.clear();
    unreported.sort(Comparator.comparingLong(pause -> pause.info().getEndTime()));
    if (!clock.isSet() && !unreported.isEmpty()) {
      long endMs = unreported.get(unreported.size() - 1).info().getEndTime();
      clock.observe(endMs, System.currentTimeMillis());
    }
    unreported.forEach(this::write);
  }

  private synchronized void listen(List<GarbageCollectorMXBean> all) {
    for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
      if (pool.getType() == MemoryType.HEAP) {
        heapPools.add(pool.getName());
      }
    }
    for (GarbageCollectorMXBean bean : all) {
      if (!closed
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
    Map<String, MemoryUsage> after = new HashMap<>(pause.info().getMemoryUsageAfterGc());
    after.keySet().retainAll(heapPools);
    ProcessMeter.collected(after.values().stream().mapToLong(MemoryUsage::getUsed).sum());
    long endNs = Math.min(System.nanoTime(), clock.toNanoTime(pause.info().getEndTime()));
    recorder.gcPause(pause.collector(), clock.toNanoTime(pause.info().getStartTime()), endNs);
  }
}
