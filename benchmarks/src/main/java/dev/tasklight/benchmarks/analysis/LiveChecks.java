package dev.tasklight.benchmarks.analysis;

import dev.tasklight.benchmarks.FileTrees;
import dev.tasklight.benchmarks.analysis.corpus.Corpus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** {@code benchmarks/analyses [PART...] [WORKFLOW.json...]}. Exits 1 if a claim does not hold. */
public final class LiveChecks {
  /** How often each program of the corpus runs. */
  private static final String RUNS = "--runs=[1-9][0-9]{0,3}";

  /** A directory that keeps the traces. The corpus makes only the runs that it lacks. */
  private static final String TRACES = "--traces=";

  private LiveChecks() {}

  public static void main(String[] args) throws IOException {
    List<Path> workflows =
        Stream.of(args).filter(arg -> arg.contains(".json")).map(Path::of).toList();
    List<Corpus> programs =
        Stream.of(Corpus.values()).filter(each -> List.of(args).contains(each.name())).toList();
    int runs =
        Stream.of(args)
            .filter(arg -> arg.matches(RUNS))
            .mapToInt(arg -> Integer.parseInt(arg.substring(arg.indexOf('=') + 1)))
            .findFirst()
            .orElse(5);
    Map<String, Consumer<Bench>> parts = new LinkedHashMap<>();
    parts.put("findings", Diagnoses::findings);
    parts.put(
        "corpus",
        bench ->
            CorpusCheck.check(
                bench, programs.isEmpty() ? List.of(Corpus.values()) : programs, runs));
    parts.put("scaling", Diagnoses::scaling);
    parts.put("diff", Diagnoses::diff);
    parts.put("clock", Diagnoses::clock);
    parts.put("whatif", Predictions::changes);
    parts.put("span", bench -> workflows.forEach(workflow -> Predictions.span(bench, workflow)));
    parts.put(
        "workers", bench -> workflows.forEach(workflow -> Predictions.workers(bench, workflow)));
    parts.put("tasks", Capacity::tasks);
    parts.put("ranks", Capacity::ranks);
    List<String> chosen =
        Stream.of(args)
            .filter(arg -> !arg.contains(".json") && !arg.matches(RUNS))
            .filter(arg -> !arg.startsWith(TRACES))
            .map(
                arg -> programs.stream().anyMatch(each -> each.name().equals(arg)) ? "corpus" : arg)
            .toList();
    if (!parts.keySet().containsAll(chosen)
        || (workflows.isEmpty() && (chosen.contains("span") || chosen.contains("workers")))) {
      System.err.println(
          "usage: benchmarks/analyses [--runs=N] [--traces=DIR] [PART...] [WORKFLOW.json...]");
      System.err.println(
          "The parts are "
              + String.join(", ", parts.keySet())
              + ", and each program of the corpus. span and workers need WfFormat files.");
      System.exit(2);
    }
    if (!chosen.isEmpty()) {
      parts.keySet().retainAll(chosen);
    }
    check(parts.values(), Stream.of(args).filter(arg -> arg.startsWith(TRACES)).findFirst());
  }

  private static void check(Collection<Consumer<Bench>> parts, Optional<String> traces)
      throws IOException {
    Path directory =
        traces.isPresent()
            ? Files.createDirectories(Path.of(traces.get().substring(TRACES.length())))
            : Files.createTempDirectory("tasklight-analyses-");
    Bench bench = new Bench(directory);
    parts.forEach(part -> part.accept(bench));
    if (!bench.allHeld()) {
      System.err.println("The traces are kept in " + directory);
      System.exit(1);
    }
    if (traces.isEmpty()) {
      FileTrees.delete(directory);
    }
  }
}
