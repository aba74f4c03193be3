package dev.tasklight.fuzz;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What {@code fuzz/run} and Jazzer call. */
public final class Fuzzer {
  private static FuzzTarget target;

  private Fuzzer() {}

  /** Writes each target's seeds under the given directory, and prints its name. */
  public static void main(String[] args) throws IOException {
    for (Targets each : Targets.values()) {
      Path corpus = Files.createDirectories(Path.of(args[0], each.toString()));
      List<byte[]> seeds = each.in(Files.createDirectories(Path.of(args[0], "scratch"))).seeds();
      for (int i = 0; i < seeds.size(); i++) {
        Files.write(corpus.resolve("seed-" + i), seeds.get(i));
      }
      System.out.println(each);
    }
  }

  public static void fuzzerInitialize() {
    target =
        Targets.named(System.getProperty("fuzz.target"))
            .in(Path.of(System.getProperty("fuzz.scratch")));
  }

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    target.accepts(input);
  }
}
