package dev.tasklight.comm.internal.transport;

import dev.tasklight.comm.internal.launch.Launch;
import dev.tasklight.comm.internal.launch.Transports;
import dev.tasklight.comm.internal.transport.local.LocalTransport;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;

/** Whole jobs inside the test's JVM. */
public final class Jobs {
  public interface Rank<T> {
    T play(int rank) throws Exception;
  }

  private Jobs() {}

  /** Plays every rank on a thread of its own. */
  public static <T> List<T> together(int ranks, Rank<T> body) throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      List<T> results = new ArrayList<>();
      var running =
          IntStream.range(0, ranks)
              .mapToObj(rank -> threads.submit(() -> body.play(rank)))
              .toList();
      for (var rank : running) {
        results.add(rank.get());
      }
      return results;
    } finally {
      threads.shutdownNow();
    }
  }

  public static Launch launch(int rank, int ranks, Path rendezvous, Map<String, String> settings) {
    Map<String, String> env = new HashMap<>(settings);
    env.put("TASKLIGHT_RANK", "" + rank);
    env.put("TASKLIGHT_RANKS", "" + ranks);
    env.put("TASKLIGHT_RENDEZVOUS", rendezvous.toString());
    return Launch.detect(env, new String[0]);
  }

  static List<Transport> connect(String name, int ranks, Path rendezvous, String shm)
      throws Exception {
    return name.equals("local")
        ? LocalTransport.connect(ranks)
        : together(
            ranks,
            rank ->
                Transports.open(
                    launch(rank, ranks, rendezvous, Map.of("TASKLIGHT_SHM", shm)), name));
  }
}
