import dev.tasklight.*;
import java.util.concurrent.*;
import java.util.zip.CRC32;

/** Fetches 1,000 blobs from a slow store and adds up their checksums, with no worker waiting. */
public class Pipeline {
  /** Stands in for HttpClient.sendAsync or a database driver: it answers after 50 ms. */
  static CompletableFuture<byte[]> download(long id) {
    byte[] blob = ("blob " + id).getBytes(java.nio.charset.StandardCharsets.UTF_8);
    return new CompletableFuture<byte[]>().completeOnTimeout(blob, 50, TimeUnit.MILLISECONDS);
  }

  public static void main(String[] args) {
    try (World world = World.init(args)) {
      Graph g = world.graph("pipeline");
      var fetch = g.longTemplate("fetch").limit(100); // At most 100 requests are open on a rank.
      var hash = g.longTemplate("hash");
      var blob = hash.reads("blob", Codecs.BYTES);
      var total = g.sink("total", String.class, Codecs.LONG, Long::sum);
      var toHash = fetch.edgeTo(blob);
      var toTotal = hash.edgeTo(total);

      // The returned stage includes the send, so the task stays open until that is done.
      fetch.asyncBody((id, t) -> download(id)
          .orTimeout(30, TimeUnit.SECONDS)
          .thenAccept(bytes -> toHash.send(t, id, bytes)));
      // Computing belongs in an ordinary body, and not on the thread that completes a future.
      hash.body((id, t) -> {
        CRC32 crc = new CRC32();
        crc.update(blob.get(t));
        toTotal.send(t, "crc", crc.getValue());
      });

      try (Run run = g.start()) {
        for (long id = world.rank(); id < 1000; id += world.ranks()) run.invoke(fetch, id);
        run.fence();
        run.gather(total, 0).forEach((name, sum) -> System.out.println(name + ": " + sum));
      }
    }
  }
}
