package dev.tasklight.cli.internal.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Which hosts mpirun may use, as far as its options, its files and the batch system tell. */
final class Hosts {
  private static final Pattern LIST_OPTION = Pattern.compile("-H|--?hosts?|\\w+_default_dash_host");
  private static final Pattern FILE_OPTION =
      Pattern.compile("-f|--?(hostfile|machinefile|machine)|.*default[-_]hostfile");

  /** Options that name hosts inside a file of another kind. */
  private static final Pattern OTHER_OPTION =
      Pattern.compile("(?i)-rf|--?(app|configfile|hosts-group)|.*rankfile.*|seq:.*");

  /** Inside an allocation the launcher asks the batch system, whose nodes need not include this. */
  private static final List<String> ALLOCATION_VARIABLES =
      List.of(
          "SLURM_JOB_NODELIST",
          "SLURM_NODELIST",
          "PBS_NODEFILE",
          "PE_HOSTFILE",
          "LSB_DJOB_HOSTFILE",
          "LSB_MCPU_HOSTS",
          "LOADL_HOSTFILE",
          "COBALT_NODEFILE");

  private static final List<String> FILE_VARIABLES =
      List.of(
          "HYDRA_HOST_FILE",
          "I_MPI_HYDRA_HOST_FILE",
          "OMPI_MCA_orte_default_hostfile",
          "PRTE_MCA_prte_default_hostfile");

  private Hosts() {}

  /** Whether nothing names a host, so that the job stays on this one. */
  static boolean areUnnamed(Job job, Path installation) {
    return named(job, installation).isEmpty();
  }

  /** Whether every host that is named, if any is, is plainly this one. */
  static boolean areOnlyThisOne(Job job, Path installation) {
    return List.of("localhost", "127.0.0.1").containsAll(named(job, installation));
  }

  /** The hosts' names. Where they cannot be listed, the option or variable stands for them. */
  private static List<String> named(Job job, Path installation) {
    List<String> entries = new ArrayList<>();
    List<String> options =
        job.launcherOptions().stream().flatMap(option -> Stream.of(option.split("=", 2))).toList();
    for (int i = 0; i + 1 < options.size(); i++) {
      if (LIST_OPTION.matcher(options.get(i)).matches()) {
        entries.addAll(List.of(options.get(i + 1).split(",")));
      } else if (FILE_OPTION.matcher(options.get(i)).matches()) {
        entries.addAll(lines(options.get(i + 1)));
      } else if (OTHER_OPTION.matcher(options.get(i)).matches()) {
        entries.add(options.get(i));
      }
    }
    ALLOCATION_VARIABLES.stream().filter(job.env()::containsKey).forEach(entries::add);
    FILE_VARIABLES.stream()
        .map(variable -> job.env().getOrDefault(variable, ""))
        .filter(file -> !file.isEmpty())
        .forEach(file -> entries.addAll(lines(file)));
    // Debian keeps the configuration of /usr in /etc/openmpi.
    Path etc =
        installation.equals(Path.of("/usr"))
            ? Path.of("/etc/openmpi")
            : installation.resolve("etc");
    Stream.of("openmpi-default-hostfile", "prte-default-hostfile")
        .map(etc::resolve)
        .filter(Files::isReadable)
        .forEach(file -> entries.addAll(lines(file.toString())));
    // An entry is a name, and perhaps slots or a comment after it.
    return entries.stream()
        .map(entry -> entry.strip().split("[\\s:#]", -1)[0])
        .filter(name -> !name.isEmpty())
        .toList();
  }

  private static List<String> lines(String file) {
    try {
      return new String(Files.readAllBytes(Path.of(file)), UTF_8).lines().toList();
    } catch (IOException e) {
      throw new IllegalArgumentException("cannot read the host file " + file, e);
    }
  }
}
