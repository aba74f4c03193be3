package dev.tasklight.analysis.internal.export.otf2;

import com.sun.jna.Pointer;
import dev.tasklight.analysis.internal.export.ExportDriver;
import dev.tasklight.analysis.internal.export.Exporter;
import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.render.Drafts;
import dev.tasklight.analysis.internal.render.OutputFile;
import dev.tasklight.analysis.internal.timeline.MessageEnd;
import dev.tasklight.analysis.internal.timeline.Slice;
import dev.tasklight.analysis.internal.timeline.TimelineSink;
import dev.tasklight.trace.Ending;
import dev.tasklight.trace.TracedCounter;
import dev.tasklight.trace.TracedThread;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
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
    try (Drafts drafts = new Drafts()) {
      Path draft = Files.createDirectory(drafts.of(anchor));
      try (Otf2Archive archive = new Otf2Archive(lib, draft, name)) {
        Otf2Definitions definitions = new Otf2Definitions(archive, driver.selection());
        driver.play(Slice.Kind.allButIdle(), new Events(archive, definitions));
        definitions.finish(driver.selection().trace());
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

  /** Writes the events. The library clears the list of attributes after each one. */
  private record Events(Otf2Archive archive, Otf2Definitions definitions) implements TimelineSink {
    @Override
    public void begin(TracedThread thread, Slice slice) throws IOException {
      attach(slice.args());
      archive.check(
          archive.lib.EvtWriter_Enter(
              archive.events(thread.index()),
              archive.attributes,
              Math.max(0, slice.beginNs()),
              definitions.region(slice.kind(), slice.name())));
    }

    @Override
    public void end(TracedThread thread, long timeNs, Slice slice, Ending ending)
        throws IOException {
      attach(slice.results());
      archive.check(
          archive.lib.EvtWriter_Leave(
              archive.events(thread.index()),
              archive.attributes,
              Math.max(0, timeNs),
              definitions.region(slice.kind(), slice.name())));
    }

    /**
     * The tag is the sequence number, so that a reader pairs the ends whichever threads they are
     * on.
     */
    @Override
    public void message(TracedThread thread, long timeNs, MessageEnd message) throws IOException {
      Pointer writer = archive.events(thread.index());
      int tag = (int) message.sequence() & Integer.MAX_VALUE;
      int world = Otf2Definitions.COMMUNICATOR;
      attach(Map.of("edge", message.edge()));
      archive.check(
          message.isSend()
              ? archive.lib.EvtWriter_MpiSend(
                  writer, archive.attributes, timeNs, message.to(), world, tag, message.bytes())
              : archive.lib.EvtWriter_MpiRecv(
                  writer, archive.attributes, timeNs, message.from(), world, tag, message.bytes()));
    }

    @Override
    public void mark(TracedThread thread, long timeNs, String name) throws IOException {
      Slice instant =
          new Slice(
              Slice.Kind.RUNTIME, "mark: " + name, timeNs, ExecutedGraph.NONE, Map.of(), Map.of());
      begin(thread, instant);
      end(thread, timeNs, instant, Ending.NORMAL);
    }

    @Override
    public void sample(TracedThread thread, long timeNs, TracedCounter counter, double value)
        throws IOException {
      archive.check(
          archive.lib.EvtWriter_Metric(
              archive.events(thread.index()),
              archive.attributes,
              timeNs,
              definitions.metric(counter),
              (byte) 1,
              new byte[] {Otf2Definitions.DOUBLE},
              new double[] {value}));
    }

    private void attach(Map<String, Object> values) throws IOException {
      for (Map.Entry<String, Object> each : values.entrySet()) {
        archive.check(attach(each.getKey(), each.getValue()));
      }
    }

    private int attach(String name, Object value) throws IOException {
      if (value instanceof Long integer) {
        return archive.lib.AttributeList_AddInt64(
            archive.attributes, definitions.attribute(name, Otf2Definitions.INT64), integer);
      } else if (value instanceof Double real) {
        return archive.lib.AttributeList_AddDouble(
            archive.attributes, definitions.attribute(name, Otf2Definitions.DOUBLE), real);
      }
      return archive.lib.AttributeList_AddStringRef(
          archive.attributes,
          definitions.attribute(name, Otf2Definitions.STRING),
          definitions.string(value.toString()));
    }
  }
}
