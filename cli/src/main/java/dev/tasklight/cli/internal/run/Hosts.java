package dev.tasklight.cli.internal.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Which hosts mpirun will use, as far as its options and the batch system tell. */
final class Hosts {
  private static final Pattern LIST_OPTION = Pattern.compile("-H|--?hosts?");
  private static final Pattern FILE_OPTION =
      Pattern.compile("-f|--?(default-hostfile|hostfile|machinefile|rankfile)");
  private static final List<String> FILE_VARIABLES =
      List.of(
          "PBS_NODEFILE",
          "PE_HOSTFILE",
          "LSB_DJOB_HOSTFILE",
          "HYDRA_HOST_FILE",
          "OMPI_MCA_orte_default_hostfile");

  private Hosts() {}

  /** How many there are; empty if none are named, so that the job stays on this one. */
  static OptionalInt count(Job job) {
    List<String> options =
        job.launcherOptions().stream().flatMap(option -> Stream.of(option.split("=", 2))).toList();
    for (int i = 0; i + 1 < options.size(); i++) {
      if (LIST_OPTION.matcher(options.get(i)).matches()) {
        return distinct(Stream.of(options.get(i + 1).split(",", -1)));
      }
      if (FILE_OPTION.matcher(options.get(i)).matches()) {
        return inFile(options.get(i + 1));
      }
    }
    String nodes = job.env().getOrDefault("SLURM_JOB_NUM_NODES", "");
    if (nodes.matches("[1-9][0-9]{0,8}")) {
      return OptionalInt.of(Integer.parseInt(nodes));
    }
    for (String variable : FILE_VARIABLES) {
      String file = job.env().get(variable);
      if (file != null) {
        return inFile(file);
      }
    }
    return OptionalInt.empty();
  }

  private static OptionalInt inFile(String file) {
    try {
      return distinct(new String(Files.readAllBytes(Path.of(file)), UTF_8).lines());
    } catch (IOException e) {
      throw new IllegalArgumentException("cannot read the host file " + file, e);
    }
  }

  /** An entry is a name, and perhaps slots or a comment after it. */
  private static OptionalInt distinct(Stream<String> entries) {
    long names =
        entries
            .map(entry -> entry.strip().split("[\\s:#]", -1)[0])
            .filter(name -> !name.isEmpty())
            .distinct()
            .count();
    return OptionalInt.of((int) Math.max(1, names));
  }
}
