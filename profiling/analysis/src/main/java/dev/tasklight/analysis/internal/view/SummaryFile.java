package dev.tasklight.analysis.internal.view;

import dev.tasklight.analysis.internal.render.ReadProgress;
import dev.tasklight.analysis.internal.window.Selection;
import dev.tasklight.trace.internal.merge.RunFiles;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.GroupPrincipal;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps all that the server needs of a large trace in a file beside it, so that the next start
 * reads no event. The file is disposable: its first line identifies the trace and this program, and
 * a summary that is stale, damaged or absent is made again.
 */
final class SummaryFile {
  private final Selection selection;
  private final Path trace;
  private final Consumer<String> warnings;
  private final Path file;
  private final UUID id;
  private final byte[] heading;

  SummaryFile(Selection selection, Path trace, Consumer<String> warnings) throws IOException {
    this.selection = selection;
    this.trace = trace;
    this.warnings = warnings;
    file = RunFiles.summaryOf(trace);
    id = SummaryId.of(selection, trace);
    heading = ("Tasklight summary, safe to delete: " + id + "\n").getBytes(StandardCharsets.UTF_8);
  }

  /** What an earlier start kept, if that is of use, and otherwise a new summary. */
  ServedParts open() throws IOException {
    ServedParts kept = selection.isWhole() ? kept() : null;
    return kept == null ? build() : kept;
  }

  /**
   * Makes the summary again, after a request found a damaged block. The open page belongs to the
   * trace as it was at the start, so this refuses if the trace has changed since.
   */
  ServedParts rebuild() throws IOException {
    if (!SummaryId.of(selection, trace).equals(id)) {
      throw new IOException(
          trace + " has changed since the server started. Start 'tasklight view --serve' again.");
    }
    warnings.accept(file + " is damaged, so the trace is read again");
    return build();
  }

  private @Nullable ServedParts kept() throws IOException {
    BlockFile blocks = null;
    try {
      blocks = BlockFile.open(file, heading);
      return new ServedParts(blocks, selection.trace());
    } catch (IOException | BlockFile.DamagedException unusable) {
      if (blocks != null) {
        blocks.close();
      }
      return null;
    }
  }

  /** The summary is made in a temporary file, so serving never depends on the trace's directory. */
  private ServedParts build() throws IOException {
    BlockFile blocks = BlockFile.temporary(heading);
    try {
      if (summarise(blocks)) {
        if (selection.isWhole()) {
          keep(blocks);
        }
        // Only a garbage collection unmaps the graph's scratch space, and an idle server runs none.
        System.gc();
      }
      return new ServedParts(blocks, selection.trace());
    } catch (IOException | RuntimeException e) {
      blocks.close();
      throw e;
    }
  }

  /** Returns whether the trace is too large for a page. */
  private boolean summarise(BlockFile blocks) throws IOException {
    try (ReadProgress progress = ReadProgress.onTerminal(selection);
        Viewer viewer =
            new Viewer(new Selection(selection.trace(), selection.window(), progress))) {
      if (progress != null) {
        progress.next("summarising the trace");
      }
      ServedParts.write(blocks, viewer.data(trace.toString()), viewer.parts());
      return viewer.isSummary();
    }
  }

  /**
   * Writes under the final name, since nothing would remove the draft of a killed process. A file
   * that is cut short lacks its last block, so the next start replaces it.
   */
  private void keep(BlockFile blocks) {
    try {
      // Another server may be reading the old file, so that is not written over.
      if (!Files.isDirectory(file)) {
        Files.deleteIfExists(file);
      }
      copyToNewFile(blocks);
    } catch (IOException e) {
      warnings.accept(
          "cannot write " + file + ", so the next start will read the whole trace again");
    }
  }

  private void copyToNewFile(BlockFile blocks) throws IOException {
    FileChannel copy =
        FileChannel.open(
            file,
            Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE),
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    try (copy) {
      blocks.copyTo(copy);
      shareAsTheTraceIs();
    } catch (IOException e) {
      Files.deleteIfExists(file);
      throw e;
    }
  }

  /**
   * A summary holds the trace's keys, so nobody may read it who may not read the trace. A new file
   * need not get the trace's group, so the same permission bits could let other people in.
   */
  private void shareAsTheTraceIs() throws IOException {
    GroupPrincipal group = Files.readAttributes(file, PosixFileAttributes.class).group();
    boolean withEveryone = true;
    boolean withGroup = true;
    for (Path each : RunFiles.filesOf(trace)) {
      PosixFileAttributes original = Files.readAttributes(each, PosixFileAttributes.class);
      boolean groupReads = original.permissions().contains(PosixFilePermission.GROUP_READ);
      withEveryone &=
          groupReads && original.permissions().contains(PosixFilePermission.OTHERS_READ);
      withGroup &= groupReads && original.group().equals(group);
    }
    String permissions = withEveryone ? "rw-r--r--" : withGroup ? "rw-r-----" : "rw-------";
    try {
      Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(permissions));
    } catch (FileSystemException unsupported) {
      // Some file systems refuse any chmod. The summary still serves its owner.
    }
  }
}
