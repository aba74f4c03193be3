package dev.tasklight.cli.internal.run;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The memory of a host, in bytes.
 *
 * @param installed 0 if it cannot be found
 * @param allowed the least of that and the limits of this process's control group and its parents.
 *     Slurm puts a job's limit on a parent, which JDK 17 and 21 do not read.
 */
record Memory(long installed, long allowed) {
  /** This JDK deprecates {@code -XX:MaxRAM}, and finds a parent group's limit by itself. */
  private static final int JDK_WITHOUT_MAX_RAM = 26;

  /** Prints this host's {@link #jvmOptions}, for the script to start the command's own JVM with. */
  public static void main(String[] args) {
    System.out.println(String.join(" ", read(Path.of("/")).jvmOptions()));
  }

  /** What makes a JVM take its percentages of the allowed memory, and not of the installed. */
  List<String> jvmOptions() {
    boolean needed = allowed < installed && Runtime.version().feature() < JDK_WITHOUT_MAX_RAM;
    return needed ? List.of("-XX:MaxRAM=" + allowed) : List.of();
  }

  /** Reads {@code proc} and {@code sys} under this root. */
  static Memory read(Path root) {
    long installed = 0;
    for (String line : lines(root.resolve("proc/meminfo"))) {
      if (line.startsWith("MemTotal:")) {
        installed = 1024 * Long.parseLong(line.replaceAll("[^0-9]", ""));
      }
    }
    long allowed = installed;
    Path groups = root.resolve("sys/fs/cgroup");
    for (String line : lines(root.resolve("proc/self/cgroup"))) {
      // A line is ID:CONTROLLERS:PATH, and version 2 names no controllers.
      String[] fields = line.split(":", 3);
      if (fields[1].isEmpty()) {
        allowed = Math.min(allowed, leastLimit(groups, fields[2], "memory.max"));
      } else if (fields[1].equals("memory")) {
        Path mount = groups.resolve("memory");
        allowed = Math.min(allowed, leastLimit(mount, fields[2], "memory.limit_in_bytes"));
      }
    }
    return new Memory(installed, allowed);
  }

  private static long leastLimit(Path mount, String group, String file) {
    long least = Long.MAX_VALUE;
    Path directory = mount.resolve("." + group).normalize();
    for (; directory != null && directory.startsWith(mount); directory = directory.getParent()) {
      for (String limit : lines(directory.resolve(file))) {
        // No limit is written as "max", or as a number of 19 digits.
        if (limit.matches("[0-9]{1,18}")) {
          least = Math.min(least, Long.parseLong(limit));
        }
      }
    }
    return least;
  }

  private static List<String> lines(Path file) {
    try {
      return Files.readAllLines(file);
    } catch (IOException notOnThisSystem) {
      return List.of();
    }
  }
}
