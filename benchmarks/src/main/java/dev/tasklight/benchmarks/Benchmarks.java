package dev.tasklight.benchmarks;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The command behind {@code benchmarks/run}. A missed goal is reported, and is no failure. */
@CommandLine.Command(
    name = "benchmarks/run",
    description = "Times Tasklight beside its peers, and prints medians, spreads and ratios.",
    showDefaultValues = true)
public final class Benchmarks implements Callable<Integer> {
  /** The collector that {@code tasklight run} chooses. */
  private static final List<String> DEFAULT_JVM_OPTIONS =
      List.of("-XX:+UseParallelGC", "-XX:+UseCondCardMark");

  @Parameters(
      paramLabel = "ROW",
      showDefaultValue = CommandLine.Help.Visibility.NEVER,
      description = "The rows to run; by default, all.")
  List<String> chosen = new ArrayList<>();

  @Option(names = "--list", description = "Print the names of the rows.")
  boolean list;

  @Option(names = "--rounds", paramLabel = "N", description = "Turns that each side takes.")
  int rounds = 7;

  @Option(names = "--scale", paramLabel = "F", description = "Multiplies the work in every row.")
  double scale = 1;

  @Option(names = "--json", paramLabel = "FILE", description = "Write every round's figures.")
  @Nullable Path json;

  @Option(names = "--svg", paramLabel = "FILE", description = "Draw the metg row's curves.")
  @Nullable Path svg;

  @Option(
      names = "--jvm-opt",
      paramLabel = "OPTION",
      description = "For the timed JVMs, instead of the defaults.")
  List<String> jvmOptions = DEFAULT_JVM_OPTIONS;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Print this help.")
  boolean help;

  @Spec
  @SuppressWarnings("NullAway.Init")
  CommandSpec spec;

  Benchmarks() {}

  public static void main(String[] args) {
    System.exit(new CommandLine(new Benchmarks()).execute(args));
  }

  @Override
  public Integer call() throws IOException {
    require(rounds >= 1 && scale > 0, "--rounds and --scale must be above 0");
    for (Path file : Stream.of(json, svg).filter(Objects::nonNull).toList()) {
      require(
          Files.isDirectory(file.toAbsolutePath().resolveSibling(".")), "no directory for " + file);
    }
    try (Lab lab = new Lab(scale, jvmOptions)) {
      Map<String, Supplier<List<Comparison>>> rows =
          new Rows(lab, rounds, Optional.ofNullable(svg)).byName();
      for (String name : chosen) {
        require(rows.containsKey(name), "no row '" + name + "'; choose from " + rows.keySet());
      }
      if (!chosen.isEmpty()) {
        rows.keySet().retainAll(chosen);
      }
      if (list) {
        rows.keySet().forEach(spec.commandLine().getOut()::println);
      } else {
        measure(rows);
      }
    }
    return 0;
  }

  private void measure(Map<String, Supplier<List<Comparison>>> rows) throws IOException {
    Map<String, List<Comparison>> results = new LinkedHashMap<>();
    for (var row : rows.entrySet()) {
      // Each row is shown and saved as it ends, so that an interruption loses only the next.
      PrintWriter progress = spec.commandLine().getErr();
      progress.print(row.getKey() + ": ");
      progress.flush();
      List<Comparison> lines = row.getValue().get();
      progress.println(lines.stream().map(Table::result).collect(Collectors.joining("; ")));
      results.put(row.getKey(), lines);
      if (json != null) {
        Json.write(json, setup(), results);
      }
    }
    PrintWriter out = spec.commandLine().getOut();
    setup().forEach((name, value) -> out.println(name + ": " + value));
    out.println("\nEach figure is the median of the rounds (least to greatest).\n");
    out.println(Table.render(results.values().stream().flatMap(List::stream).toList()));
  }

  private Map<String, Object> setup() throws IOException {
    Map<String, Object> setup = new LinkedHashMap<>();
    Path cpuInfo = Path.of("/proc/cpuinfo");
    String cpus = Files.exists(cpuInfo) ? Files.readString(cpuInfo) : "";
    Matcher model = Pattern.compile("model name\\s*: (.*)").matcher(cpus);
    setup.put("cpu", model.find() ? model.group(1) : System.getProperty("os.arch"));
    setup.put("cores", Runtime.getRuntime().availableProcessors());
    setup.put("jdk", Runtime.version().toString());
    setup.put("jvm_options", jvmOptions);
    setup.put("rounds", rounds);
    setup.put("scale", scale);
    return setup;
  }

  private void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new ParameterException(spec.commandLine(), otherwise);
    }
  }
}
