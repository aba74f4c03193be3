package dev.tasklight.comm.internal.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tasklight.trace.internal.support.ProcessEntry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.BitSet;
import java.util.UUID;

/**
 * Where a rank really runs, which the ranks tell each other as they start.
 *
 * @param host the same for ranks that share a kernel, a host name and a loopback interface
 * @param cores the rank's affinity mask
 */
record Seat(String host, BitSet cores) {
  /** A larger mask is folded onto this many bits, so that it fits a word of an exchange. */
  private static final int MASK_BITS = 1024;

  private static final int HOST_DIGITS = 16;

  static Seat ofThisProcess() {
    BitSet mask = new ProcessEntry(ProcessHandle.current()).cores();
    if (mask.isEmpty()) {
      mask.set(0, Runtime.getRuntime().availableProcessors());
    }
    BitSet folded = new BitSet();
    mask.stream().forEach(core -> folded.set(core % MASK_BITS));
    String digest = UUID.nameUUIDFromBytes(describeHost().getBytes(UTF_8)).toString();
    return new Seat(digest.replace("-", "").substring(0, HOST_DIGITS), folded);
  }

  static Seat parse(String word) {
    byte[] mask = Base64.getDecoder().decode(word.substring(HOST_DIGITS));
    return new Seat(word.substring(0, HOST_DIGITS), BitSet.valueOf(mask));
  }

  String toWord() {
    return host + Base64.getEncoder().withoutPadding().encodeToString(cores.toByteArray());
  }

  private static String describeHost() {
    try {
      return Files.readString(Path.of("/proc/sys/kernel/hostname"))
          + Files.readString(Path.of("/proc/sys/kernel/random/boot_id"))
          + Files.readSymbolicLink(Path.of("/proc/self/ns/net"));
    } catch (IOException noProcFileSystem) {
      // A rank that cannot tell counts as alone on its host, which is safe for choosing an address.
      return UUID.randomUUID().toString();
    }
  }
}
