package dev.tasklight.cli.internal;

import dev.tasklight.cli.internal.analyse.FileErrors;

import dev.tasklight.cli.internal.run.ProcessSpec;
import dev.tasklight.cli.internal.run.Tool;
import dev.tasklight.trace.internal.format.FileNames;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(name = "demo", description = "Trace a Cholesky on 2 ranks, report on it, and draw it.")
final class DemoCommand implements Callable<Integer> {
  private static final String DIRECTORY = "tasklight-demo";

  @Spec
  @SuppressWarnings("NullAway.Init")
  CommandSpec spec;

  @Override
  public Integer call() {
    PrintWriter out = spec.commandLine().getOut();
    for (List<String> words : steps(directory())) {
      out.println("$ tasklight " + new ProcessSpec("demo", Map.of(), words).toShell());
      int exitCode = Main.execute(out, spec.commandLine().getErr(), words.toArray(String[]::new));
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
    run.add("--profile=trace(dir=" + dir + ")");
    run.addAll(List.of("--example", "cholesky", "--n", "2048", "--tile", "256"));
    String trace = directory.resolve(FileNames.MERGED).toString();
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
      spec.commandLine().getErr().println("tasklight: cannot write here, so using " + other);
      return other;
    } catch (IOException e) {
      throw FileErrors.explain(e);
    }
  }
}
