package dev.tasklight.system.formats;

import dev.tasklight.Codecs;
import dev.tasklight.Graph;
import dev.tasklight.Run;
import dev.tasklight.World;
import dev.tasklight.profile.Counter;
import dev.tasklight.profile.Lane;
import dev.tasklight.profile.Region;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Adds the records that are new in format 2 to {@link EveryRecordProgram}. It waits for credit only
 * with a small {@code TASKLIGHT_BACKLOG}.
 */
final class FormatTwoProgram {
  private static final Object LOCK = new Object();
  private static final Counter BYTES = Counter.named("bytes", "B");
  private static final Region TRANSFER = Region.named("transfer");

  private FormatTwoProgram() {}

  public static void main(String[] args) {
    try (World world = World.init(args)) {
      waitInEveryWay(world);
      try (var span = TRANSFER.enter()) {
        BYTES.add(4096);
      }
      // Newest first, so that a lane runs out of rows for them.
      long nowNs = System.nanoTime();
      for (int i = 1; i <= 80; i++) {
        Lane.named("queue").span(TRANSFER, nowNs - 2000L * i, nowNs - 2000L * i + 1000);
      }
      EveryRecordProgram.run(world);
    }
  }

  private static void waitInEveryWay(World world) {
    Graph g = world.graph("waits");
    var fetch = g.longTemplate("fetch").keymap(k -> 0).limit(4);
    var store = g.longTemplate("store").keymap(k -> 1);
    var toStore = fetch.edgeTo(store.reads("block", Codecs.DOUBLES));
    var toNowhere = store.output("log", Long.class, Codecs.LONG);
    var later = CompletableFuture.delayedExecutor(2, TimeUnit.MILLISECONDS);
    fetch.asyncBody(
        (k, t) -> CompletableFuture.runAsync(() -> toStore.send(t, k, new double[4096]), later));
    store.body(
        (k, t) -> {
          synchronized (LOCK) {
            Thread.sleep(10);
          }
          for (long endNs = System.nanoTime() + 10_000_000; System.nanoTime() < endNs; ) {
            Thread.onSpinWait();
          }
          toNowhere.send(t, k, k);
        });
    try (Run run = g.start()) {
      for (int k = 0; k < 40 && world.rank() == 0; k++) {
        run.invoke(fetch, k);
      }
      run.fence();
    }
  }
}
