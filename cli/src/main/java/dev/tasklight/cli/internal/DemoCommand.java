package dev.tasklight.cli.internal;

import dev.tasklight.analysis.AnalysisException;
import dev.tasklight.cli.internal.command.Subcommand;
import dev.tasklight.cli.internal.run.ProcessSpec;
import dev.tasklight.cli.internal.run.Tool;
import dev.tasklight.trace.internal.merge.RunFiles;
import dev.tasklight.workloads.Workloads;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;

@Command(
    name = "demo",
    description =
        "Trace and sample a Cholesky on 2 ranks into tasklight-demo/, report on it, and draw it.")
final class DemoCommand extends Subcommand {
  private static final String DIRECTORY = "tasklight-demo";

  @Override
  public Integer call() {
    PrintWriter out = out();
    for (List<String> words : steps(directory())) {
      out.println("$ tasklight " + new ProcessSpec("demo", Map.of(), words).toShell());
      int exitCode = Main.execute(out, err(), words.toArray(String[]::new));
      if (exitCode != 0) {
        return exitCode;
      }
      out.println();
    }
    return 0;
  }

  private static List<List<String>> steps(Path directory) {
    String launcher = Tool.find("mpirun", System.getenv()).isPresent() ? "mpirun" : "local";
    String dir = directory.isAbsolute() ? "\"" + directory + "\"" : directory.toString();
    List<String> run = new ArrayList<>(List.of("run", "-np", "2", "--launcher", launcher));
    run.add("--profile=trace(dir=" + dir + "),sample");
    // Either size computes for a few seconds, which leaves the JVM's warm-up behind.
    String order = Workloads.hasNativeBlas() ? "6144" : "3072";
    run.addAll(List.of("--example", "cholesky", "--n", order, "--tile", "256"));
    String trace = RunFiles.mergedIn(directory).toString();
    String page = directory.resolve("trace.html").toString();
    return List.of(run, List.of("report", trace), List.of("view", trace, "-o", page));
  }

  private Path directory() {
    Path usual = Path.of(DIRECTORY);
    if (Files.isWritable(Files.exists(usual) ? usual : Path.of("."))) {
      return usual;
    }
    try {
      Path other = Files.createTempDirectory(DIRECTORY).toAbsolutePath();
      warn("cannot write here, so using " + other);
      return other;
    } catch (IOException e) {
      throw AnalysisException.of(e);
    }
  }
}
