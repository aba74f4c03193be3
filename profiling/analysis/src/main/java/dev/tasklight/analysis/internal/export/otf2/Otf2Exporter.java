package dev.tasklight.analysis.internal.export.otf2;

import dev.tasklight.analysis.internal.export.ExportDriver;
import dev.tasklight.analysis.internal.export.Exporter;
import dev.tasklight.analysis.internal.render.Drafts;
import dev.tasklight.analysis.internal.render.OutputFile;
import dev.tasklight.analysis.internal.timeline.Slice;
import dev.tasklight.trace.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * OTF2, through the system's library: a location for each thread, slices as enter and leave, and
 * messages as MPI sends and receives. The output is an anchor file {@code NAME.otf2}, or else a
 * directory for {@code traces.otf2}.
 */
public final class Otf2Exporter implements Exporter {
  private static final String ANCHOR = ".otf2";

  @Override
  public void write(ExportDriver driver, Path output) throws IOException {
    LibOtf2 lib = LibOtf2.load();
    Path anchor = output;
    if (Files.isDirectory(output) || !output.toString().endsWith(ANCHOR)) {
      OutputFile.directory(output);
      anchor = output.resolve("traces" + ANCHOR);
    }
    String file = String.valueOf(anchor.getFileName());
    String name = file.substring(0, file.length() - ANCHOR.length());
    Path locations = anchor.resolveSibling(name);
    requireReplaceable(locations);
    Trace trace = driver.selection().trace();
    Set<Slice.Kind> all = EnumSet.allOf(Slice.Kind.class);
    Census census = new Census(trace);
    driver.play(all, census);
    try (Drafts drafts = new Drafts()) {
      Path draft = Files.createDirectory(drafts.of(anchor));
      try (Otf2Archive archive = new Otf2Archive(lib, draft, name)) {
        Otf2Definitions definitions = new Otf2Definitions(archive, driver.selection());
        Otf2Metrics metrics = new Otf2Metrics(archive, definitions, trace, census);
        driver.play(all, new Otf2Locations(archive, definitions, metrics, driver.graph(), census));
        definitions.finish(trace);
        metrics.define();
        archive.closeLocationFiles();
      }
      Drafts.deleteTree(locations);
      for (String part : List.of(name, name + ".def", file)) {
        Files.move(
            draft.resolve(part), anchor.resolveSibling(part), StandardCopyOption.ATOMIC_MOVE);
      }
    }
  }

  private static void requireReplaceable(Path locations) throws IOException {
    if (!Files.exists(locations, LinkOption.NOFOLLOW_LINKS)) {
      return;
    }
    try (Stream<Path> files = Files.walk(locations)) {
      if (!Files.isDirectory(locations, LinkOption.NOFOLLOW_LINKS)
          || files
              .skip(1)
              .anyMatch(file -> !String.valueOf(file.getFileName()).matches("\\d+\\.(evt|def)"))) {
        throw new IOException(
            locations + " is in the way of the archive's own directory: choose another name");
      }
    }
  }
}
