package dev.tasklight.analysis.internal.view;

import dev.tasklight.analysis.internal.render.Drafts;
import dev.tasklight.analysis.internal.render.ReadProgress;
import dev.tasklight.analysis.internal.window.Selection;
import dev.tasklight.trace.TracedRank;
import dev.tasklight.trace.internal.merge.RunFiles;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.List;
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
  private final byte[] heading;

  SummaryFile(Selection selection, Path trace, Consumer<String> warnings) throws IOException {
    this.selection = selection;
    this.trace = trace;
    this.warnings = warnings;
    file = RunFiles.summaryOf(trace);
    heading =
        ("Tasklight summary, safe to delete: " + fingerprint() + "\n")
            .getBytes(StandardCharsets.UTF_8);
  }

  private UUID fingerprint() throws IOException {
    List<Object> facts = new ArrayList<>();
    // Another build may number the nodes differently, or have other fields.
    facts.add(Viewer.class.getResource("Viewer.class").openConnection().getLastModified());
    for (Path each : RunFiles.filesOf(trace)) {
      facts.add(List.of(each.toFile().length(), each.toFile().lastModified()));
    }
    // A running job writes to mapped files, whose sizes and times need not change.
    for (TracedRank rank : selection.ranks()) {
      facts.add(List.of(rank.state(), rank.events(), rank.endNs()));
    }
    return UUID.nameUUIDFromBytes(facts.toString().getBytes(StandardCharsets.UTF_8));
  }

  /** What an earlier start kept, if that is of use, and otherwise a new summary. */
  ServedParts open() throws IOException {
    ServedParts kept = selection.isWhole() ? kept() : null;
    return kept == null ? build() : kept;
  }

  /** For damage that only a later question found. */
  ServedParts rebuild() throws IOException {
    warnings.accept(file + " is damaged, so the trace is read again");
    return build();
  }

  private @Nullable ServedParts kept() throws IOException {
    BlockFile blocks = null;
    try {
      blocks = BlockFile.open(file);
      blocks.requireHeading(heading);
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
        // Only a collection gives back the graph's scratch space, and an idle server has none.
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

  private void keep(BlockFile blocks) {
    try (Drafts drafts = new Drafts()) {
      Path draft = drafts.of(file);
      draft.toFile().deleteOnExit();
      try (FileChannel copy =
          FileChannel.open(draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
        // It holds the trace's keys, so nobody may read it who may not read the trace.
        for (Path each : RunFiles.filesOf(trace)) {
          Set<PosixFilePermission> allowed = Files.getPosixFilePermissions(draft);
          if (allowed.retainAll(Files.getPosixFilePermissions(each))) {
            Files.setPosixFilePermissions(draft, allowed);
          }
        }
        blocks.copyTo(copy);
      }
      drafts.publish();
    } catch (IOException e) {
      warnings.accept(
          "cannot write " + file + ", so the next start will read the whole trace again");
    }
  }
}
