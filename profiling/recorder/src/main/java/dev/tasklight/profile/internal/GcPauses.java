package dev.tasklight.profile.internal;

import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.GcInfo;
import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.internal.format.Tags;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import javax.management.ListenerNotFoundException;
import javax.management.Notification;
import javax.management.NotificationEmitter;
import javax.management.NotificationListener;
import javax.management.openmbean.CompositeData;
import org.jspecify.annotations.Nullable;

/**
 * Puts the collector's pauses on the trace's clock.
 *
 * <p>The JVM gives them in milliseconds since an instant that it does not tell. No pause can end
 * after we hear of it, so the promptest news places that instant. A weak reference brings it sooner
 * than a notification does, and pauses are held back a little, until there has been some.
 */
final class GcPauses implements NotificationListener {
  private static final long MS = 1_000_000;
  private static final long HOLD_NS = 2_000 * MS;

  private record Pause(String collector, long beginMs, long endMs) {}

  private final Recorder recorder;
  private final SharedStream stream;
  private final Thread watcher = new Thread(this::watch, "tasklight-gc");
  private final List<com.sun.management.GarbageCollectorMXBean> collectors =
      new CopyOnWriteArrayList<>();
  private final List<Pause> held = new ArrayList<>();
  private final Map<String, Long> lastIds = new HashMap<>();
  private long originNs = Long.MAX_VALUE;
  private long pausesSeen;
  private boolean closed;

  GcPauses(Recorder recorder) {
    this.recorder = recorder;
    stream = recorder.sharedStream(ThreadRole.SYSTEM, "gc");
  }

  /** A concurrent collector reports its whole cycles apart from its pauses. */
  static boolean countsPauses(GarbageCollectorMXBean collector) {
    return !collector.getName().endsWith("Cycles");
  }

  /** Loading the management classes takes tens of milliseconds, so it is not done on the caller. */
  void start() {
    watcher.setDaemon(true);
    watcher.start();
  }

  @Override
  public void handleNotification(Notification notification, Object unused) {
    long nowNs = System.nanoTime();
    if (notification.getUserData() instanceof CompositeData data) {
      GarbageCollectionNotificationInfo news = GarbageCollectionNotificationInfo.from(data);
      add(news.getGcName(), news.getGcInfo(), nowNs);
      write(false);
    }
  }

  synchronized void close() {
    for (var collector : collectors) {
      // The last notification may still be on its way.
      add(collector.getName(), collector.getLastGcInfo(), System.nanoTime());
      try {
        ((NotificationEmitter) collector).removeNotificationListener(this);
      } catch (ListenerNotFoundException e) {
        throw new IllegalStateException(e);
      }
    }
    collectors.clear();
    write(true);
    closed = true;
    watcher.interrupt();
  }

  private void watch() {
    ReferenceQueue<Object> cleared = new ReferenceQueue<>();
    listen(ManagementFactory.getGarbageCollectorMXBeans());
    WeakReference<Object> canary = new WeakReference<>(new Object(), cleared);
    while (!watcher.isInterrupted()) {
      try {
        if (cleared.remove(HOLD_NS / MS / 2) != null) {
          canary = new WeakReference<>(new Object(), cleared);
          calibrate();
        }

        write(false);
      } catch (InterruptedException closing) {
        return;
      } catch (OutOfMemoryError programFilledTheHeap) {
        LockSupport.parkNanos(HOLD_NS);
      } finally {
        Reference.reachabilityFence(canary);
      }
    }
  }

  private synchronized void listen(List<GarbageCollectorMXBean> all) {
    for (GarbageCollectorMXBean bean : all) {
      if (!closed
          && countsPauses(bean)
          && bean instanceof com.sun.management.GarbageCollectorMXBean collector
          && bean instanceof NotificationEmitter emitter) {
        emitter.addNotificationListener(this, null, null);
        collectors.add(collector);
      }
    }
  }

  private void calibrate() {
    Object[] beans = collectors.toArray();
    long[] counts = new long[beans.length];
    for (int i = 0; i < beans.length; i++) {
      counts[i] = ((GarbageCollectorMXBean) beans[i]).getCollectionCount();
    }
    long nowNs = System.nanoTime();
    for (int i = 0; i < beans.length; i++) {
      GcInfo last = ((com.sun.management.GarbageCollectorMXBean) beans[i]).getLastGcInfo();
      if (last != null && last.getId() <= counts[i]) {
        hadEndedBy(last, nowNs);
      }
    }
  }

  private synchronized void hadEndedBy(GcInfo pause, long timeNs) {
    originNs = Math.min(originNs, timeNs - pause.getEndTime() * MS);
  }

  private synchronized void add(String collector, @Nullable GcInfo pause, long heardNs) {
    if (pause != null && !closed && pause.getId() > lastIds.getOrDefault(collector, 0L)) {
      lastIds.put(collector, pause.getId());
      hadEndedBy(pause, heardNs);
      pausesSeen++;
      if (recorder.isOn()) {
        held.add(new Pause(collector, pause.getStartTime(), pause.getEndTime()));
      }
    }
  }

  private synchronized void write(boolean all) {
    // Times are rounded down by half a millisecond on average, the promptest by less and less.
    long zeroNs = originNs + MS / 2 - MS / (pausesSeen + 1);
    long nowNs = System.nanoTime();
    held.sort(Comparator.comparingLong(Pause::beginMs).thenComparingLong(Pause::endMs));
    while (!held.isEmpty() && (all || zeroNs + held.get(0).endMs() * MS < nowNs - HOLD_NS)) {
      Pause pause = held.remove(0);
      long endNs = Math.min(nowNs, zeroNs + pause.endMs() * MS);
      if (endNs > recorder.startNs) {
        int name = recorder.names.name(pause.collector());
        stream.span(Tags.GC, name, Math.min(endNs, zeroNs + pause.beginMs() * MS), endNs, false);
      }
    }
  }
}
