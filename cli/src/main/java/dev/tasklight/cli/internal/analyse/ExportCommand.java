package dev.tasklight.cli.internal.analyse;

import dev.tasklight.cli.internal.command.CommandException;

import dev.tasklight.analysis.internal.export.ChromeExporter;
import dev.tasklight.analysis.internal.export.DotExporter;
import dev.tasklight.analysis.internal.export.Exporter;
import dev.tasklight.analysis.internal.export.HatchetExporter;
import dev.tasklight.analysis.internal.export.otf2.Otf2Exporter;
import dev.tasklight.analysis.internal.export.paje.PajeExporter;
import dev.tasklight.analysis.internal.export.perfetto.PerfettoExporter;
import dev.tasklight.analysis.internal.export.tables.TablesExporter;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code tasklight export}. */
@Command(name = "export", description = "Write a trace in another tool's format.")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class ExportCommand implements Callable<Integer> {
  /** The formats, as the user types them. */
  public enum Format {
    PERFETTO,
    CHROME,
    PAJE,
    OTF2,
    DOT,
    CSV,
    PARQUET,
    HATCHET
  }

  @Spec CommandSpec spec;

  @Parameters(paramLabel = "TRACE", description = "A .tlt file, or a run's directory.")
  Path trace;

  @Option(
      names = "--format",
      required = true,
      paramLabel = "FORMAT",
      description = "perfetto, chrome, paje, otf2, dot, csv, parquet or hatchet.")
  Format format;

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "PATH",
      description = "A file or, for otf2, csv and parquet, a directory.")
  Path output;

  @Option(names = "--plain", description = "For paje: leave out StarPU's extra fields.")
  boolean plain;

  @Mixin WindowOptions window;

  @Override
  public Integer call() {
    if (plain && format != Format.PAJE) {
      throw new CommandException(CommandException.USAGE, "--plain is only for --format paje");
    }
    return window.analyse(
        trace,
        selection -> {
          Destination destination = new Destination(output);
          destination.requireNoTrace(trace);
          exporter().export(selection, output);
          destination.announce(spec.commandLine().getOut(), "");
          return 0;
        });
  }

  private Exporter exporter() {
    return switch (format) {
      case PERFETTO -> new PerfettoExporter();
      case CHROME -> new ChromeExporter();
      case PAJE -> new PajeExporter(plain);
      case OTF2 -> new Otf2Exporter();
      case DOT -> new DotExporter();
      case CSV -> TablesExporter.csv();
      case PARQUET -> TablesExporter.parquet();
      case HATCHET -> new HatchetExporter();
    };
  }
}
