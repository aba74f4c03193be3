package dev.tasklight.cli.internal.run;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Starts ranks as a Slurm step, with the best process-management plug-in that it has. */
record SrunStarter(Tool srun) implements Starter {
  @Override
  public List<ProcessSpec> plan(Job job, Path scratch) {
    List<String> line =
        new ArrayList<>(
            List.of(srun.path().toString(), "--ntasks=" + job.ranks(), "--kill-on-bad-exit=1"));
    if (!job.tellsLauncher("--mpi") && !job.env().containsKey("SLURM_MPI_TYPE")) {
      line.add(srun.ask("--mpi=list").orElse("").contains("pmix") ? "--mpi=pmix" : "--mpi=pmi2");
    }
    // Since Slurm 22.05 a step does not inherit this from its batch script.
    String cpus = job.env().get("SLURM_CPUS_PER_TASK");
    if (cpus != null) {
      line.add("--cpus-per-task=" + cpus);
    }
    line.addAll(job.launcherOptions());
    line.addAll(job.rankLine(Hosts.count(job).orElse(1)));
    return List.of(new ProcessSpec("srun", Map.of(), line));
  }
}
