package dev.tasklight.cli.internal;

import dev.tasklight.testing.Command;
import java.io.PrintWriter;
import java.io.StringWriter;

/** Runs a command line in this JVM. */
final class InProcess {
  private InProcess() {}

  static Command.Result tasklight(Object... words) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String[] line = Command.of(words).line().toArray(String[]::new);
    int exitCode = Main.execute(new PrintWriter(out), new PrintWriter(err), line);
    return new Command.Result(exitCode, out.toString(), err.toString());
  }
}
