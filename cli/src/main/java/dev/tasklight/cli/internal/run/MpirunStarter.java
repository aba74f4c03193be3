package dev.tasklight.cli.internal.run;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** Starts ranks with Open MPI's or MPICH's mpirun, on loopback unless hosts are named. */
record MpirunStarter(Tool mpirun) implements Starter {
  @Override
  public List<ProcessSpec> plan(Job job, Path scratch) {
    if (job.program().args().contains(":")) {
      throw new IllegalArgumentException(
          "mpirun takes an argument ':' for the start of another program");
    }
    OptionalInt hosts = Hosts.count(job);
    String version = identity();
    List<String> line = new ArrayList<>(List.of(mpirun.path().toString()));
    if (Stream.of("orterun", "Open MPI", "OpenRTE").anyMatch(version::contains)) {
      addForOpenMpi(job, hosts.isEmpty(), line);
    } else if (version.toLowerCase(Locale.ROOT).contains("hydra")
        && hosts.isEmpty()
        && !job.tellsLauncher("-iface")) {
      line.addAll(List.of("-hosts", "127.0.0.1", "-iface", "lo"));
    }
    line.addAll(job.launcherOptions());
    line.addAll(List.of("-np", String.valueOf(job.ranks())));
    // Open MPI edits a command named java, taking any word with "cp" in it for the class path.
    line.add("env");
    line.addAll(job.rankLine(hosts.orElse(1)));
    return List.of(new ProcessSpec("mpirun", Map.of(), line));
  }

  private static void addForOpenMpi(Job job, boolean oneHost, List<String> line) {
    if ("root".equals(System.getProperty("user.name"))) {
      line.add("--allow-run-as-root");
    }
    // By default two ranks get one core each, whatever the host has.
    if (!job.tellsLauncher("-bind-to", "-rankfile", "PE=", "pe=", "-cpu-")) {
      line.addAll(List.of("--bind-to", "none"));
    }
    if (oneHost) {
      if (!job.tellsLauncher("oversubscribe", "OVERSUBSCRIBE")) {
        line.add("--oversubscribe");
      }
      for (String layer : List.of("oob_tcp_if_", "btl_tcp_if_")) {
        if (!job.tellsLauncher(layer)
            && job.env().keySet().stream().noneMatch(name -> name.contains(layer))) {
          line.addAll(List.of("--mca", layer + "include", "lo"));
        }
      }
    } else {
      // Open MPI passes no variable to another host unless told to.
      job.env().keySet().stream()
          .filter(name -> name.startsWith("TASKLIGHT_") || name.equals("MPJ_HOME"))
          .sorted()
          .forEach(name -> line.addAll(List.of("-x", name)));
    }
  }

  /** The name of the real file mostly tells the family, and saves running it. */
  private String identity() {
    try {
      String name = String.valueOf(mpirun.path().toRealPath().getFileName());
      return name.equals("orterun") || name.contains("hydra")
          ? name
          : mpirun.ask("--version").orElse("");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
