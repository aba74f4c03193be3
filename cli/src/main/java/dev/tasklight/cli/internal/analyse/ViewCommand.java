package dev.tasklight.cli.internal.analyse;

import dev.tasklight.cli.internal.command.CommandException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tasklight view}. */
@Command(
    name = "view",
    description = "Write a trace as one HTML page that works offline, or serve it.")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class ViewCommand extends WindowCommand {

  @Parameters(paramLabel = "TRACE", description = TRACE_HELP)
  Path trace;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE.html",
      description = "By default beside the trace: trace.html or, for a window, trace-window.html.")
  @Nullable Path output;

  @Option(
      names = "--serve",
      description =
          "Serve the page on loopback until stopped. It then zooms to single tasks of any trace.")
  boolean serve;

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "The port for --serve. By default, any that is free.")
  @Nullable Integer port;

  @Override
  public Integer call() {
    if (serve) {
      serve(port == null ? 0 : port);
      return 0;
    }
    if (port != null) {
      throw CommandException.usage("--port needs --serve");
    }
    Path page = output == null ? besideTheTrace() : output;
    boolean summarised = analyses().view(trace, page);
    announce(page, summarised ? ", a summary: it tells which windows fit in full." : "");
    return 0;
  }

  private void serve(int number) {
    if (output != null) {
      throw CommandException.usage("--serve writes no page, so it takes no --output");
    }
    if (number < 0 || number > 65_535) {
      throw CommandException.usage("--port takes a number from 0 to 65535, not " + number);
    }
    analyses()
        .serve(
            trace,
            number,
            address -> {
              out().println(address);
              out().flush();
            });
  }

  private Path besideTheTrace() {
    Path file = Files.isDirectory(trace) ? trace.resolve("trace") : trace;
    String stem = String.valueOf(file.getFileName()).replaceFirst("\\.tlt$", "");
    return file.resolveSibling(stem + (window().isGiven() ? "-window" : "") + ".html");
  }
}
