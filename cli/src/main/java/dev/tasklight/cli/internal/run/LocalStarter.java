package dev.tasklight.cli.internal.run;

import dev.tasklight.trace.internal.support.Launcher;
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
    variables.put(Launcher.LOCAL.sizeVariable, String.valueOf(job.ranks()));
    variables.put(Launcher.LOCAL.localSizeVariable, String.valueOf(job.ranks()));
    variables.put("TASKLIGHT_RENDEZVOUS", scratch.toString());
    variables.put("TASKLIGHT_JOB_ID", String.valueOf(ProcessHandle.current().pid()));
    List<String> line = job.rankLineOnThisHost();
    List<ProcessSpec> steps = new ArrayList<>();
    for (int rank = 0; rank < job.ranks(); rank++) {
      variables.put(Launcher.LOCAL.rankVariable, String.valueOf(rank));
      steps.add(new ProcessSpec("rank " + rank, Map.copyOf(variables), line));
    }
    return steps;
  }
}
