package dev.tasklight.analysis.internal.view;

import dev.tasklight.analysis.internal.render.Drafts;
import dev.tasklight.analysis.internal.window.Selection;
import dev.tasklight.trace.TracedRank;
import dev.tasklight.trace.internal.merge.RunFiles;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.zip.GZIPInputStream;

/**
 * A large trace's page data, kept beside it so that the next {@code view --serve} opens at once. It
 * is disposable: a line that identifies the trace and this program, and then gzip, whose checksum
 * shows damage.
 */
final class SummaryFile {
  private final Path file;
  private final byte[] heading;

  private SummaryFile(Path file, String heading) {
    this.file = file;
    this.heading = heading.getBytes(StandardCharsets.UTF_8);
  }

  /** There is none for a window, or for a run whose files may still change. */
  static Optional<SummaryFile> of(Selection selection, Path trace) throws IOException {
    Path merged = Files.isDirectory(trace) ? RunFiles.mergedIn(trace) : trace;
    boolean closed =
        selection.ranksWhere(rank -> rank.state() != TracedRank.State.COMPLETE).isEmpty();
    if (!selection.isWhole() || !closed || !Files.isRegularFile(merged)) {
      return Optional.empty();
    }
    // Another build may number the nodes differently, or have other fields.
    long builtMs = Viewer.class.getResource("Viewer.class").openConnection().getLastModified();
    String heading =
        "Tasklight summary, safe to delete: "
            + List.of(
                Files.size(merged), Files.getLastModifiedTime(merged), selection.toNs(), builtMs)
            + "\n";
    return Optional.of(
        new SummaryFile(merged.resolveSibling(merged.getFileName() + ".summary"), heading));
  }

  /** The compressed data, unless the file is absent, stale or damaged. */
  Optional<byte[]> read() {
    try (InputStream in = Files.newInputStream(file)) {
      if (!Arrays.equals(heading, in.readNBytes(heading.length))) {
        return Optional.empty();
      }
      byte[] data = in.readAllBytes();
      new GZIPInputStream(new ByteArrayInputStream(data))
          .transferTo(OutputStream.nullOutputStream());
      return Optional.of(data);
    } catch (IOException unusable) {
      return Optional.empty();
    }
  }

  /** Keeps the data if it can. Without the file, the next start only takes longer. */
  void write(byte[] data, Consumer<String> warnings) {
    try (Drafts drafts = new Drafts()) {
      try (OutputStream out = Files.newOutputStream(drafts.of(file))) {
        out.write(heading);
        out.write(data);
      }
      drafts.publish();
    } catch (IOException e) {
      warnings.accept(
          "cannot write " + file + ", so the next start will read the whole trace again");
    }
  }
}
