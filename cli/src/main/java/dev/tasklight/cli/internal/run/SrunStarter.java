package dev.tasklight.cli.internal.run;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Starts ranks as a Slurm step, with the site's process-management plug-in, or else the best there
 * is.
 */
record SrunStarter(Tool srun) implements Starter {
  @Override
  public List<ProcessSpec> plan(Job job, Path scratch) {
    List<String> line =
        new ArrayList<>(
            List.of(srun.path().toString(), "--ntasks=" + job.ranks(), "--kill-on-bad-exit=1"));
    if (!job.tellsLauncher("--mpi")
        && !job.env().containsKey("SLURM_MPI_TYPE")
        && !siteHasChosen()) {
      line.add(srun.ask("--mpi=list").orElse("").contains("pmix") ? "--mpi=pmix" : "--mpi=pmi2");
    }
    // Since Slurm 22.05 a step does not inherit this from its batch script.
    String cpus = job.env().get("SLURM_CPUS_PER_TASK");
    if (cpus != null) {
      line.add("--cpus-per-task=" + cpus);
    }
    line.addAll(job.launcherOptions());
    line.addAll(job.rankLineOnAnyHost());
    return List.of(new ProcessSpec("srun", Map.of(), line));
  }

  @Override
  public Optional<Tool> tool() {
    return Optional.of(srun);
  }

  /** A site that sets MpiDefault has matched it to the MPI that it installs. */
  private boolean siteHasChosen() {
    String config =
        new Tool(srun.path().resolveSibling("scontrol")).ask("show", "config").orElse("");
    return Pattern.compile("(?m)^MpiDefault\\s*= (?!none$|\\(null\\)$)\\S").matcher(config).find();
  }
}
