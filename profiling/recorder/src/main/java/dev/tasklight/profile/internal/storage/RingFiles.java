package dev.tasklight.profile.internal.storage;

import dev.tasklight.profile.internal.config.ProfileException;
import dev.tasklight.trace.internal.format.BlockType;
import dev.tasklight.trace.internal.format.Blocks;
import dev.tasklight.trace.internal.format.Chunks;
import dev.tasklight.trace.internal.format.FieldWriter;
import dev.tasklight.trace.internal.format.FileNames;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.IdentityHashMap;
import java.util.Optional;
import java.util.Set;

/** Makes one rank's rings as mapped files, which outlive a killed process. */
final class RingFiles {
  private static final Set<String> NETWORK_FILE_SYSTEMS =
      Set.of(
          "nfs",
          "nfs4",
          "lustre",
          "gpfs",
          "beegfs",
          "ceph",
          "cifs",
          "smb3",
          "smbfs",
          "panfs",
          "afs",
          "9p",
          "wekafs",
          "dvs",
          "fuse.sshfs",
          "fuse.glusterfs",
          "fuse.daos");

  private final long run;
  private final int rank;
  private Path directory;
  private final boolean spooled;
  private final IdentityHashMap<ByteBuffer, Path> files = new IdentityHashMap<>();
  private int made;

  RingFiles(long run, int rank, Path runDirectory, String spool) throws IOException {
    this.run = run;
    this.rank = rank;
    spooled = !spool.isEmpty() || isOnNetwork(runDirectory);
    if (spooled) {
      Path base = Path.of(spool.isEmpty() ? System.getProperty("java.io.tmpdir") : spool);
      String name = "tasklight-" + Long.toHexString(run) + "-" + rank;
      try {
        // Rings hold keys and values, and a spool is mostly in a place that all users can read.
        directory = Files.createDirectories(base).resolve(name).toAbsolutePath();
        Files.createDirectory(
            directory,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      } catch (IOException e) {
        throw ProfileException.of("cannot write to the spool directory " + base, e);
      }
    } else {
      directory = runDirectory;
    }
  }

  /** Refuses a spool that rank 0 could not use, by trying it. */
  static void checkSpool(long run, Path runDirectory, String spool) throws IOException {
    new RingFiles(run, 0, runDirectory, spool).deleteAll();
  }

  /** The rank's files have been moved, and the rings with them unless they are in a spool. */
  void movedTo(Path runDirectory) {
    if (!spooled) {
      directory = runDirectory;
      files.replaceAll((memory, file) -> runDirectory.resolve(file.getFileName()));
    }
  }

  long freeBytes() {
    return directory.toFile().getUsableSpace();
  }

  Optional<Path> spool() {
    return spooled ? Optional.of(directory) : Optional.empty();
  }

  ByteBuffer create(int slots, int slotBytes) throws IOException {
    Path file = directory.resolve(FileNames.ring(rank, made++));
    Path draft = Path.of(file + ".tmp");
    // An interrupt would close the channel under us.
    boolean interrupted = Thread.interrupted();
    try (RandomAccessFile out = new RandomAccessFile(draft.toFile(), "rw")) {
      byte[] shape = new FieldWriter().unsigned(slotBytes).toArray();
      out.write(Blocks.fileHeader(Blocks.VERSION));
      out.write(Blocks.block(BlockType.RING, run, rank, shape));
      out.seek(Chunks.RING_HEADER_BYTES);
      // Real bytes, not a hole: on a full disk, a store to a sparse mapping is a late crash.
      byte[] zeros = new byte[slotBytes];
      for (int i = 0; i < slots; i++) {
        out.write(zeros);
      }
      ByteBuffer memory =
          out.getChannel()
              .map(
                  FileChannel.MapMode.READ_WRITE,
                  Chunks.RING_HEADER_BYTES,
                  (long) slots * slotBytes);
      files.put(memory, Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE));
      return memory;
    } finally {
      Files.deleteIfExists(draft);
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Returns false if the memory is no file's. */
  boolean delete(ByteBuffer memory) throws IOException {
    Path file = files.remove(memory);
    return file != null && Files.deleteIfExists(file);
  }

  void deleteAll() throws IOException {
    for (Path file : files.values()) {
      Files.deleteIfExists(file);
    }
    if (spooled) {
      Files.deleteIfExists(directory);
    }
  }

  private static boolean isOnNetwork(Path directory) {
    try {
      return NETWORK_FILE_SYSTEMS.contains(Files.getFileStore(directory).type());
    } catch (IOException noMountTable) {
      return false;
    }
  }
}
