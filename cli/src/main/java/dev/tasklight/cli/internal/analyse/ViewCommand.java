package dev.tasklight.cli.internal.analyse;

import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tasklight view}. */
@Command(name = "view", description = "Write a trace as one HTML page that works offline.")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class ViewCommand extends WindowCommand {

  @Parameters(paramLabel = "TRACE", description = TRACE_HELP)
  Path trace;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE.html",
      description = "By default beside the trace: trace.html or, for a window, trace-window.html.")
  @Nullable Path output;

  @Override
  public Integer call() {
    Path page = output == null ? besideTheTrace() : output;
    boolean summarised = analyses().view(trace, page);
    announce(page, summarised ? ", a summary: it tells which windows fit in full." : "");
    return 0;
  }

  private Path besideTheTrace() {
    Path file = Files.isDirectory(trace) ? trace.resolve("trace") : trace;
    String stem = String.valueOf(file.getFileName()).replaceFirst("\\.tlt$", "");
    return file.resolveSibling(stem + (window().isGiven() ? "-window" : "") + ".html");
  }
}
