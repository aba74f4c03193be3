package dev.tasklight.cli.internal;

import dev.tasklight.cli.internal.run.Tool;
import dev.tasklight.trace.internal.format.FileNames;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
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
    String launcher = Tool.find("mpirun", System.getenv()).isPresent() ? "mpirun" : "local";
    String trace = DIRECTORY + "/" + FileNames.MERGED;
    List<String> steps = new ArrayList<>();
    steps.add(
        "run -np 2 --launcher "
            + launcher
            + " --profile=trace(dir="
            + DIRECTORY
            + ") --example cholesky --n 2048 --tile 256");
    steps.add("report " + trace);
    steps.add("view " + trace + " -o " + DIRECTORY + "/trace.html");
    PrintWriter out = spec.commandLine().getOut();
    for (String step : steps) {
      out.println("$ tasklight " + step.replaceAll("trace\\(.*\\)", "'$0'"));
      int exitCode = Main.execute(out, spec.commandLine().getErr(), step.split(" "));
      if (exitCode != 0) {
        return exitCode;
      }
      out.println();
    }
    return 0;
  }
}
