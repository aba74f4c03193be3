package dev.tasklight.cli.internal.analyse;

import dev.tasklight.analysis.internal.compare.Scaler;
import dev.tasklight.analysis.internal.compare.Scaling;
import dev.tasklight.analysis.internal.render.ScalingText;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tasklight scaling}. */
@Command(
    name = "scaling",
    description =
        "Tell the speed-up over runs of several sizes, and what the lost efficiency went to.")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class ScalingCommand implements Callable<Integer> {
  @Parameters(arity = "1..*", paramLabel = "TRACE", description = "The runs, in any order.")
  List<Path> traces;

  @Option(names = "--weak", description = "The problem grew in step with the workers.")
  boolean weak;

  @Mixin ResultOutput output;
  @Mixin WindowOptions window;

  @Override
  public Integer call() throws IOException {
    List<Scaling.Measured> runs = new ArrayList<>();
    for (Path trace : traces) {
      runs.add(
          window.analyseFinished(
              trace, selection -> Scaling.Measured.of(trace.toString(), selection)));
    }
    output.print(Scaler.of(runs, weak), ScalingText::render);
    return 0;
  }
}
