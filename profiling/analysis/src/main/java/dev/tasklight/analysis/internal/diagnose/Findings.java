package dev.tasklight.analysis.internal.diagnose;

import dev.tasklight.analysis.internal.metrics.StepTally;
import dev.tasklight.analysis.internal.model.Finding;
import java.util.List;

/**
 * Draws conclusions from a report's figures. The rules run from causes to symptoms, and each sees
 * only what the earlier ones left unexplained. So a lock that also makes tasks uneven, or a slow
 * fold that also leaves workers idle, is one finding.
 */
final class Findings {
  private Findings() {}

  static List<Finding> in(Diagnosis run, StepTally steps, Rivals rivals) {
    MemoryFindings memory = new MemoryFindings(run);
    if (run.report.tasks().count() > 0 && run.report.workerTime().totalNs() > 0) {
      BodyFindings bodies = new BodyFindings(run);
      StepFindings between = new StepFindings(run, steps);
      OrderFindings order = new OrderFindings(run);
      CollectiveFinding collectives = new CollectiveFinding(run);
      WaitFindings waits = new WaitFindings(run, rivals);

      memory.collections();
      bodies.lock();
      new WarmUpFinding(run).add(steps);
      new StarvedFinding(run, rivals).add();
      between.callbacksAndCopies();
      memory.heldSenders();
      collectives.add();
      between.overhead();
      if (run.share(run.time.idleNs() + run.time.commNs()) >= Diagnosis.LEAST_SHARE) {
        waits.prepare();
        order.order();
        order.stragglers();
        waits.waiting(collectives.inCalls());
        waits.wakeUp(collectives.inRestarts());
      }
      bodies.blocked();
      new HotMethodFinding(run).add();
    }
    memory.backlog();
    return run.findings();
  }
}
