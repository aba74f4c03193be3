package dev.tasklight.cli.internal.analyse;

import dev.tasklight.cli.internal.command.CommandException;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.render.PredictionText;
import dev.tasklight.analysis.internal.replay.WhatIf;
import dev.tasklight.analysis.internal.window.BadRequestException;
import dev.tasklight.analysis.internal.window.Quantities;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tasklight whatif}. */
@Command(
    name = "whatif",
    description = "Predict the run time with other workers, faster tasks or another network.")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class WhatIfCommand implements Callable<Integer> {
  @Parameters(paramLabel = "TRACE", description = "A .tlt file, or a run's directory.")
  Path trace;

  @Option(names = "--workers", paramLabel = "N", description = "Workers on each rank.")
  @Nullable Integer workers;

  @Option(
      names = "--speedup",
      paramLabel = "TEMPLATE=F",
      description = "Make a template F times as fast. May be repeated.")
  List<String> speedups = new ArrayList<>();

  @Option(names = "--latency", paramLabel = "T", description = "One-way latency, such as 20us.")
  @Nullable String latency;

  @Option(
      names = "--bandwidth",
      paramLabel = "B",
      description = "From one rank to another, such as 12.5GB/s or 100Gbit/s.")
  @Nullable String bandwidth;

  @Mixin ResultOutput output;
  @Mixin WindowOptions window;

  @Override
  public Integer call() throws IOException {
    WhatIf changes = changes();
    WhatIf.Prediction prediction =
        window.analyseFinished(
            trace,
            selection -> {
              try (ExecutedGraph graph = ExecutedGraph.read(selection)) {
                return changes.predict(graph);
              }
            });
    output.print(prediction, PredictionText::render);
    return 0;
  }

  private WhatIf changes() {
    if (workers != null && workers < 1) {
      throw new CommandException(
          CommandException.USAGE, "--workers must be at least 1, not " + workers);
    }
    Map<String, Double> factors = new LinkedHashMap<>();
    for (String speedup : speedups) {
      int equals = speedup.lastIndexOf('=');
      double factor = Quantities.number(speedup.substring(equals + 1)).orElse(0);
      if (equals < 1 || factor == 0) {
        throw new CommandException(
            CommandException.USAGE,
            "--speedup takes a template and a positive factor, such as gemm=1.5, not '"
                + speedup
                + "'");
      }
      factors.put(speedup.substring(0, equals), factor);
    }
    try {
      return new WhatIf(
          workers,
          factors,
          latency == null ? null : Quantities.timeNs(latency),
          bandwidth == null ? null : Quantities.bytesPerSecond(bandwidth));
    } catch (BadRequestException e) {
      throw new CommandException(CommandException.USAGE, String.valueOf(e.getMessage()), e);
    }
  }
}
