package dev.tasklight.cli.internal.run;

import dev.tasklight.comm.internal.launch.Launch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Starts each rank as a process of this host. They find each other through a private directory. */
final class LocalStarter implements Starter {
  @Override
  public List<ProcessSpec> plan(Job job, Path scratch) {
    if (!job.launcherOptions().isEmpty()) {
      throw new IllegalArgumentException("the local launcher takes no --launcher-opt");
    }
    Map<String, String> variables = new HashMap<>();
    variables.put(Launch.RANKS_VARIABLE, String.valueOf(job.ranks()));
    variables.put(Launch.LOCAL_RANKS_VARIABLE, String.valueOf(job.ranks()));
    variables.put("TASKLIGHT_RENDEZVOUS", scratch.toString());
    variables.put("TASKLIGHT_JOB_ID", String.valueOf(ProcessHandle.current().pid()));
    List<ProcessSpec> steps = new ArrayList<>();
    for (int rank = 0; rank < job.ranks(); rank++) {
      variables.put(Launch.RANK_VARIABLE, String.valueOf(rank));
      steps.add(new ProcessSpec("rank " + rank, Map.copyOf(variables), job.rankLine(1)));
    }
    return steps;
  }
}
