package dev.tasklight.cli.internal.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Which hosts mpirun may use, as far as its options, its files and the batch system tell. */
final class Hosts {
  private static final Pattern LIST_OPTION = Pattern.compile("-H|--?hosts?|\\w+_default_dash_host");
  private static final Pattern FILE_OPTION =
      Pattern.compile("-f|--?(hostfile|machinefile|machine)|.*default[-_]hostfile|\\w+_HOST_FILE");

  private static final Pattern LAUNCHERS_VARIABLE =
      Pattern.compile("(OMPI_MCA|PRTE_MCA|HYDRA|I_MPI_HYDRA)_\\w+");

  /** A line of a file of MCA parameters. */
  private static final Pattern PARAMETER = Pattern.compile("\\s*(\\w+)\\s*=\\s*(\\S.*?)\\s*");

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

  /** Where Open MPI keeps its settings, under the user's home and under its own {@code etc}. */
  private static final List<String> USERS_PARAMETERS =
      List.of(".openmpi/mca-params.conf", ".prte/mca-params.conf");

  private static final List<String> SITES_PARAMETERS =
      List.of("openmpi-mca-params.conf", "prte-mca-params.conf");

  private Hosts() {}

  /** Whether nothing names a host, so that the job stays on this one. */
  static boolean areUnnamed(Job job, Path installation) {
    return named(job, installation).isEmpty();
  }

  /** Whether every host that is named, if any is, is plainly this one. */
  static boolean areOnlyThisOne(Job job, Path installation) {
    String own = lines("/proc/sys/kernel/hostname").get(0);
    return List.of("localhost", "127.0.0.1", own).containsAll(named(job, installation));
  }

  /** The hosts' names. Where they cannot be listed, the option or variable stands for them. */
  private static List<String> named(Job job, Path installation) {
    List<String> entries = new ArrayList<>();
    List<String> options =
        job.launcherOptions().stream().flatMap(option -> Stream.of(option.split("=", 2))).toList();
    for (int i = 0; i + 1 < options.size(); i++) {
      entries.addAll(namedBy(options.get(i), options.get(i + 1)));
    }
    ALLOCATION_VARIABLES.stream().filter(job.env()::containsKey).forEach(entries::add);
    job.env()
        .forEach(
            (variable, value) -> {
              if (LAUNCHERS_VARIABLE.matcher(variable).matches() && !value.isEmpty()) {
                entries.addAll(namedBy(variable, value));
              }
            });
    // Debian keeps the configuration of /usr in /etc/openmpi.
    Path etc =
        installation.equals(Path.of("/usr"))
            ? Path.of("/etc/openmpi")
            : installation.resolve("etc");
    entries.addAll(linesIn(etc, List.of("openmpi-default-hostfile", "prte-default-hostfile")));
    Path home = Path.of(job.env().getOrDefault("HOME", "/"));
    Stream.concat(linesIn(home, USERS_PARAMETERS).stream(), linesIn(etc, SITES_PARAMETERS).stream())
        .map(PARAMETER::matcher)
        .filter(Matcher::matches)
        .forEach(setting -> entries.addAll(namedBy(setting.group(1), setting.group(2))));
    // An entry is a name, and perhaps slots or a comment after it.
    return entries.stream()
        .map(entry -> entry.strip().split("[\\s:#]", -1)[0])
        .filter(name -> !name.isEmpty())
        .toList();
  }

  /** What an option, a variable or an MCA parameter with this value says of hosts, if anything. */
  private static List<String> namedBy(String setting, String value) {
    if (LIST_OPTION.matcher(setting).matches()) {
      return List.of(value.split(","));
    }
    if (FILE_OPTION.matcher(setting).matches()) {
      return lines(value);
    }
    return OTHER_OPTION.matcher(setting).matches() ? List.of(setting) : List.of();
  }

  /** The lines of those of the files that exist. */
  private static List<String> linesIn(Path directory, List<String> files) {
    return files.stream()
        .map(directory::resolve)
        .filter(Files::isReadable)
        .flatMap(file -> lines(file.toString()).stream())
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
