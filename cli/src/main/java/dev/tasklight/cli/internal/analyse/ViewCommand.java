package dev.tasklight.cli.internal.analyse;

import dev.tasklight.analysis.internal.window.Selection;
import dev.tasklight.analysis.internal.view.Viewer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code tasklight view}. */
@Command(name = "view", description = "Write a trace as one HTML page that works offline.")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class ViewCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Parameters(paramLabel = "TRACE", description = "A .tlt file, or a run's directory.")
  Path trace;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE.html",
      description = "By default beside the trace: trace.html or, for a window, trace-window.html.")
  @Nullable Path output;

  @Mixin WindowOptions window;

  @Override
  public Integer call() {
    return window.analyse(trace, this::write);
  }

  private int write(Selection selection) throws IOException {
    Destination page = new Destination(output == null ? besideTheTrace() : output);
    page.requireNoTrace(trace);
    boolean summarised = Viewer.write(selection, trace.toString(), page.path());
    page.announce(
        spec.commandLine().getOut(),
        summarised ? ", a summary: it tells which windows fit in full." : "");
    return 0;
  }

  private Path besideTheTrace() {
    Path file = Files.isDirectory(trace) ? trace.resolve("trace") : trace;
    String stem = String.valueOf(file.getFileName()).replaceFirst("\\.tlt$", "");
    return file.resolveSibling(stem + (window.isGiven() ? "-window" : "") + ".html");
  }
}
