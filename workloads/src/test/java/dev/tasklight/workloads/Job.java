package dev.tasklight.workloads;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.World;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A bundled program, run on ranks of this JVM, and all that they printed. */
record Job(Set<Integer> exitCodes, String out, String err) {
  /** The command is split at spaces; the further arguments are not. */
  static Job run(int ranks, String command, Object... more) {
    List<String> words = new ArrayList<>(List.of(command.split(" ")));
    String name = words.remove(0);
    Stream.of(more).forEach(word -> words.add(word.toString()));
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    var outStream = new PrintStream(out, true, StandardCharsets.UTF_8);
    var errStream = new PrintStream(err, true, StandardCharsets.UTF_8);
    Set<Integer> exitCodes = ConcurrentHashMap.newKeySet();
    World.inProcess(
        ranks,
        words.toArray(String[]::new),
        world -> exitCodes.add(Workloads.run(name, world, outStream, errStream)));
    return new Job(
        exitCodes, out.toString(StandardCharsets.UTF_8), err.toString(StandardCharsets.UTF_8));
  }

  static String traceTo(Path directory) {
    return "--profile=trace(dir=" + directory + ")";
  }

  /** The printed values of a job that must have succeeded. A name printed twice throws. */
  Map<String, String> values() {
    assertThat(err).isEmpty();
    assertThat(exitCodes).containsExactly(0);
    return out.lines()
        .map(line -> line.split(": ", 2))
        .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
  }

  double number(String name) {
    return Double.parseDouble(values().get(name));
  }

  /** The one line of a job that must have ended with this code on every rank. */
  String error(int exitCode) {
    assertThat(exitCodes).containsExactly(exitCode);
    assertThat(out).isEmpty();
    assertThat(err.lines()).hasSize(1);
    return err.strip();
  }
}
