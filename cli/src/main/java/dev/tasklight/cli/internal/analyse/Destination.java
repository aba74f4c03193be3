package dev.tasklight.cli.internal.analyse;

import dev.tasklight.cli.internal.command.StandardOutput;

import dev.tasklight.analysis.internal.window.BadRequestException;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Where {@code export} or {@code view} writes. */
record Destination(Path path) {
  void requireNoTrace(Path source) throws IOException {
    boolean exists = Files.isRegularFile(path);
    String name = (exists ? path.toRealPath() : path).toString();
    if (Stream.of(".tlt", ".tlr", ".ring").anyMatch(name::endsWith)
        || (exists && Files.isSameFile(path, source))) {
      throw new BadRequestException(
          "an export must not replace a trace: choose another name than " + path);
    }
  }

  /** Says that it is written, unless the words would land in it. */
  void announce(PrintWriter out, String remark) throws IOException {
    if (!StandardOutput.is(path)) {
      out.println("Wrote " + path + remark);
    }
  }
}
