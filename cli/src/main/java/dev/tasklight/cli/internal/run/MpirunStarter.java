package dev.tasklight.cli.internal.run;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Starts ranks with an MPI's own launcher, unbound, and on loopback unless hosts are named. */
record MpirunStarter(Tool mpirun) implements Starter {
  private enum Kind {
    OPEN_MPI_4,
    OPEN_MPI_5,
    PRRTE,
    HYDRA,
    INTEL,
    OTHER
  }

  @Override
  public List<ProcessSpec> plan(Job job, Path scratch) {
    if (job.program().args().contains(":")) {
      throw new IllegalArgumentException(
          "mpirun takes an argument ':' for the start of another program");
    }
    Path installation = mpirun.realPath().resolve("../..").normalize();
    boolean oneHost = Hosts.areOnlyThisOne(job, installation);
    List<String> line = new ArrayList<>(List.of(mpirun.path().toString()));
    Map<String, String> variables = new HashMap<>();
    Kind kind = kind();
    if (kind == Kind.HYDRA || kind == Kind.INTEL) {
      if (oneHost && !job.tellsLauncher("-iface")) {
        line.addAll(
            Hosts.areUnnamed(job, installation) ? List.of("-hosts", "127.0.0.1") : List.of());
        line.addAll(List.of("-iface", "lo"));
        // The network layers under these libraries open ports of their own.
        variables.putAll(
            Map.of("UCX_NET_DEVICES", "lo", "FI_TCP_IFACE", "lo", "FI_SOCKETS_IFACE", "lo"));
        if (kind == Kind.INTEL) {
          variables.put("I_MPI_FABRICS", "shm");
        }
      }
    } else if (kind != Kind.OTHER) {
      addForOpenMpi(job, kind, oneHost, line, variables);
    }
    variables.keySet().removeAll(job.env().keySet());
    if (kind == Kind.INTEL) {
      variables.put("PATH", ownDirectoryFirst(job));
    }
    line.addAll(job.launcherOptions());
    line.addAll(List.of("-np", String.valueOf(job.ranks())));
    // Open MPI edits a command named java, taking any word with "cp" in it for the class path.
    line.add("env");
    line.addAll(oneHost ? job.rankLineOnThisHost() : job.rankLineOnAnyHost());
    return List.of(new ProcessSpec("mpirun", variables, line));
  }

  @Override
  public Optional<Tool> tool() {
    return Optional.of(mpirun);
  }

  private static void addForOpenMpi(
      Job job, Kind kind, boolean oneHost, List<String> line, Map<String, String> variables) {
    if ("root".equals(System.getProperty("user.name"))) {
      line.add("--allow-run-as-root");
    }
    // By default two ranks get one core each, whatever the host has.
    if (!job.tellsLauncher("-bind-to", "-rankfile", "PE=", "pe=", "-cpu-")) {
      line.addAll(List.of("--bind-to", "none"));
    }
    if (!oneHost) {
      // Open MPI passes no variable to another host unless told to.
      job.env().keySet().stream()
          .filter(name -> name.startsWith("TASKLIGHT_") || name.equals("MPJ_HOME"))
          .sorted()
          .forEach(name -> line.addAll(List.of("-x", name)));
      return;
    }
    if (!job.tellsLauncher("oversubscribe", "OVERSUBSCRIBE")) {
      if (kind == Kind.PRRTE) {
        variables.put("PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe");
      } else {
        line.add("--oversubscribe");
      }
    }
    // Version 5 does not start with this setting on a host that has any other interface.
    if (kind == Kind.OPEN_MPI_4 && !chooses(job, "oob_tcp_if_")) {
      variables.put("OMPI_MCA_oob_tcp_if_include", "lo");
    }
    // The tcp layer listens on every interface, whichever it is told to use, so it is left out.
    if (!chooses(job, "btl") && !chooses(job, "pml") && !chooses(job, "mtl")) {
      variables.put("OMPI_MCA_pml", "ob1");
      variables.put("OMPI_MCA_btl", kind == Kind.OPEN_MPI_4 ? "self,vader" : "self,sm");
    } else if (!chooses(job, "btl_tcp_if_")) {
      variables.put("OMPI_MCA_btl_tcp_if_include", "lo");
    }
  }

  /** Whether the user has set a parameter of Open MPI's whose name starts so. */
  private static boolean chooses(Job job, String parameter) {
    return job.launcherOptions().stream().anyMatch(word -> word.startsWith(parameter))
        || job.env().keySet().stream().anyMatch(name -> name.startsWith("OMPI_MCA_" + parameter));
  }

  /**
   * Intel's mpirun is a script that runs the first mpiexec.hydra on the PATH, even another MPI's.
   */
  private String ownDirectoryFirst(Job job) {
    return mpirun.realPath().getParent() + File.pathSeparator + job.env().getOrDefault("PATH", "");
  }

  private Kind kind() {
    Path program = mpirun.realPath();
    if (program.endsWith("orterun")) {
      return Kind.OPEN_MPI_4;
    }
    if (program.resolveSibling("hydra_bstrap_proxy").toFile().exists()
        && (program.endsWith("mpirun") || program.endsWith("mpiexec.hydra"))) {
      return Kind.INTEL;
    }
    if (program.endsWith("mpiexec.hydra")) {
      return Kind.HYDRA;
    }
    // The file's name has not told, so the program has to be run.
    String version = mpirun.ask("--version").orElse("");
    if (version.contains("Open MPI") || version.contains("OpenRTE")) {
      return version.matches("(?s).*\\) [1-4]\\..*") ? Kind.OPEN_MPI_4 : Kind.OPEN_MPI_5;
    }
    if (version.contains("PRRTE")) {
      return Kind.PRRTE;
    }
    if (version.contains("Intel(R) MPI")) {
      return Kind.INTEL;
    }
    return version.contains("HYDRA") ? Kind.HYDRA : Kind.OTHER;
  }
}
