package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.profile.internal.lifecycle.Session;
import dev.tasklight.profile.internal.record.Recorder;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class StalledDiskTest {
  private final CompletableFuture<Thread> sender = new CompletableFuture<>();
  private final AtomicBoolean stop = new AtomicBoolean();
  private final AtomicLong sent = new AtomicLong();
  private final AtomicLong received = new AtomicLong();

  @Test
  @Timeout(120)
  void aWorkerThatWaitsForItsTraceRingHoldsUpNoOtherThreadsMessages(@TempDir Path out) {
    World.inProcess(2, new String[] {"--threads=1", Traced.option(out)}, this::flood);
    assertThat(received).hasValue(sent.get());
  }

  private void flood(World world) throws Exception {
    Graph g = world.graph("g");
    var source = g.longTemplate("source").keymap(k -> 0);
    var sink = g.longTemplate("sink").keymap(k -> 1);
    var edge = source.edgeTo(sink.awaits("go"));
    source.body(
        (k, t) -> {
          sender.complete(Thread.currentThread());
          while (!stop.get()) {
            for (int i = 0; i < 10_000; i++) {
              edge.signal(t, sent.getAndIncrement());
            }
            t.flush();
          }
        });
    sink.body((k, t) -> received.incrementAndGet());
    try (Run run = g.start()) {
      if (world.rank() == 0) {
        stallAndMeet(world, () -> run.invoke(source, 0));
      } else {
        world.barrier();
      }
      run.fence();
    }
  }

  /** Holding the drainer's lock stops it as a disk that hangs would. */
  private void stallAndMeet(World world, Runnable startFlood) throws Exception {
    Field drainer = Recorder.class.getDeclaredField("drainer");
    drainer.setAccessible(true);
    CompletableFuture<Void> stalled = new CompletableFuture<>();
    CompletableFuture<Void> met = new CompletableFuture<>();
    Object lock = drainer.get(((Session) world.profiler()).recorder());
    new Thread(
            () -> {
              synchronized (lock) {
                stalled.complete(null);
                met.exceptionally(timeOut -> null).join();
              }
            })
        .start();
    try {
      stalled.join();
      startFlood.run();
      while (Arrays.stream(sender.join().getStackTrace()).noneMatch(StalledDiskTest::isRingWait)) {
        Thread.sleep(10);
      }
      met.orTimeout(20, TimeUnit.SECONDS);
      world.barrier();
      assertThat(met).as("the barrier ended while the disk still hung").isNotDone();
    } finally {
      stop.set(true);
      met.complete(null);
    }
  }

  private static boolean isRingWait(StackTraceElement frame) {
    return frame.getClassName().endsWith("storage.Ring")
        && frame.getMethodName().matches("next|awaitRoom");
  }
}
