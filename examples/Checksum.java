import dev.tasklight.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.zip.CRC32;

/** Checksums a remote file by blocks. The arguments "unlock", "spread" and "async" speed it up. */
public class Checksum {
  static final int BLOCK = 4096;
  static final int BLOCKS = 120;

  /** Stands in for the client of an object store, which answers a request after 30 ms. */
  static CompletableFuture<byte[]> request(long offset) {
    byte[] block = new byte[BLOCK];
    new Random(offset).nextBytes(block);
    return new CompletableFuture<byte[]>().completeOnTimeout(block, 30, TimeUnit.MILLISECONDS);
  }

  /** The client is thread-safe, so this lock is not needed. */
  static synchronized byte[] download(long offset) {
    return request(offset).join();
  }

  public static void main(String[] args) {
    try (World world = World.init(args)) {
      List<String> fixes = List.of(world.args());
      Graph g = world.graph("checksum");
      // A task's key is the offset of its block in the file.
      long unit = fixes.contains("spread") ? BLOCK : 1;
      var fetch = g.longTemplate("fetch").keymap(offset -> (int) (offset / unit % world.ranks()));
      var hash = g.longTemplate("hash").keymap(offset -> (int) (offset / unit % world.ranks()));
      var block = hash.reads("block", Codecs.BYTES);
      var total = g.sink("total", String.class, Codecs.LONG, Long::sum);
      var toHash = fetch.edgeTo(block);
      var toTotal = hash.edgeTo(total);

      if (fixes.contains("async")) {
        fetch.limit(32).asyncBody((k, t) -> request(k).thenAccept(b -> toHash.send(t, k, b)));
      } else if (fixes.contains("unlock")) {
        fetch.body((k, t) -> toHash.send(t, k, request(k).join()));
      } else {
        fetch.body((k, t) -> toHash.send(t, k, download(k)));
      }
      hash.body((k, t) -> {
        CRC32 crc = new CRC32();
        crc.update(block.get(t));
        toTotal.send(t, "checksum", crc.getValue());
      });

      try (Run run = g.start()) {
        for (long i = 0; i < BLOCKS && world.rank() == 0; i++) run.invoke(fetch, i * BLOCK);
        run.fence();
        run.gather(total, 0).forEach((name, sum) -> System.out.println(name + ": " + sum));
      }
    }
  }
}
