package dev.tasklight.cli.internal.run;

import dev.tasklight.comm.internal.launch.Launch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Starts each rank as a process of this host. They find each other through a private directory. */
final class LocalStarter implements Starter {
  @Override
  public List<ProcessSpec> plan(Job job, Path scratch) {
    if (!job.launcherOptions().isEmpty()) {
      throw new IllegalArgumentException("the local launcher takes no --launcher-opt");
    }
    String ranks = String.valueOf(job.ranks());
    List<ProcessSpec> steps = new ArrayList<>();
    for (int rank = 0; rank < job.ranks(); rank++) {
      Map<String, String> variables =
          Map.of(
              Launch.RANK_VARIABLE,
              String.valueOf(rank),
              Launch.RANKS_VARIABLE,
              ranks,
              Launch.LOCAL_RANKS_VARIABLE,
              ranks,
              "TASKLIGHT_RENDEZVOUS",
              scratch.toString(),
              "TASKLIGHT_JOB_ID",
              String.valueOf(ProcessHandle.current().pid()));
      steps.add(new ProcessSpec("rank " + rank, variables, job.rankLine(1)));
    }
    return steps;
  }
}
