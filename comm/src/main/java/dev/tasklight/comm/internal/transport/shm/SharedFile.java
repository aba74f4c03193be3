package dev.tasklight.comm.internal.transport.shm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The mapped file through which one rank sends. It is unlinked as soon as it is made, so that no
 * way of ending can leave it behind. Peers open it through the owner's descriptor in {@code /proc}.
 */
final class SharedFile {
  private static final Path OWN_DESCRIPTORS = Path.of("/proc/self/fd");

  /** A file that this process has made. Peers can attach to it until the channel is closed. */
  record Own(SharedFile file, FileChannel channel, ByteBuffer address) {}

  final Layout layout;
  final SharedBlock[] blocks;
  private final ByteBuffer memory;

  private SharedFile(FileChannel channel, Layout layout) throws IOException {
    this.layout = layout;
    memory = channel.map(FileChannel.MapMode.READ_WRITE, 0, layout.fileBytes());
    blocks = new SharedBlock[layout.blocks()];
    Arrays.setAll(blocks, index -> new SharedBlock(memory, layout, index));
  }

  static Own create(Path directory, int localRanks) throws IOException {
    long freeBytes = directory.toFile().getUsableSpace();
    Layout layout =
        Layout.fitting(localRanks, freeBytes)
            .orElseThrow(
                () ->
                    new IOException(
                        directory
                            + " has "
                            + (freeBytes >> 10)
                            + " KiB free, of which "
                            + localRanks
                            + " ranks would each get too little"));
    long id = ThreadLocalRandom.current().nextLong();
    Path path = directory.resolve(nameOf(id));
    FileChannel channel =
        FileChannel.open(
            path,
            Set.of(CREATE_NEW, READ, WRITE),
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    try {
      Files.delete(path);
      fill(channel, layout.fileBytes());
      byte[] descriptor = descriptorOf(id).toString().getBytes(UTF_8);
      ByteBuffer address = ByteBuffer.allocate(Long.BYTES + 3 * Integer.BYTES + descriptor.length);
      layout.write(address.putLong(id));
      return new Own(new SharedFile(channel, layout), channel, address.put(descriptor));
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }

  /** Maps a peer's file. Empty if the peer is on another host, in another container or not ours. */
  static Optional<SharedFile> attach(ByteBuffer address) {
    long id = address.getLong();
    Layout layout = Layout.read(address);
    Path descriptor = Path.of(UTF_8.decode(address).toString());
    try {
      // Elsewhere the same path is some other process's file, which must not even be opened.
      if (!leadsTo(descriptor, id)
          || !Files.getOwner(descriptor).equals(Files.getOwner(OWN_DESCRIPTORS))) {
        return Optional.empty();
      }
      try (FileChannel channel = FileChannel.open(descriptor, READ, WRITE)) {
        return channel.size() == layout.fileBytes()
            ? Optional.of(new SharedFile(channel, layout))
            : Optional.empty();
      }
    } catch (IOException outOfReach) {
      return Optional.empty();
    }
  }

  ByteBuffer ring(int index) {
    return memory.slice(layout.ringOffset(index), Ring.footprint(layout.ringBytes()));
  }

  /**
   * Touching a hole of a mapped file in a full file system would crash, where a write only fails.
   */
  private static void fill(FileChannel channel, int bytes) throws IOException {
    ByteBuffer zeros = ByteBuffer.allocateDirect(Layout.BLOCK_BYTES);
    for (int left = bytes; left > 0; ) {
      left -= channel.write(zeros.clear().limit(Math.min(left, zeros.capacity())));
    }
  }

  private static Path descriptorOf(long id) throws IOException {
    try (DirectoryStream<Path> descriptors =
        Files.newDirectoryStream(OWN_DESCRIPTORS.toRealPath())) {
      for (Path descriptor : descriptors) {
        if (leadsTo(descriptor, id)) {
          return descriptor;
        }
      }
    }
    throw new IOException(OWN_DESCRIPTORS + " does not show the file");
  }

  private static boolean leadsTo(Path descriptor, long id) {
    try {
      return Files.readSymbolicLink(descriptor).toString().contains(nameOf(id));
    } catch (IOException closedOrHidden) {
      return false;
    }
  }

  private static String nameOf(long id) {
    return "tasklight-" + Long.toHexString(id);
  }
}
