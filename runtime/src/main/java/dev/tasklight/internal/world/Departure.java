package dev.tasklight.internal.world;

import dev.tasklight.comm.internal.collective.Call;
import dev.tasklight.comm.internal.collective.Collectives;
import dev.tasklight.comm.internal.message.Messenger;
import dev.tasklight.internal.schedule.Agent;
import dev.tasklight.internal.task.Services;
import java.time.Duration;

/** How a rank leaves its job. */
final class Departure {
  private Departure() {}

  /**
   * Waits for all ranks to close, and ends the trace. After a failure it waits only for a while.
   *
   * @return whether all ranks did
   */
  static boolean leaveTogether(Services services, Agent agent, Tracing tracing, Trouble trouble) {
    Collectives collectives = services.collectives();
    long beginNs = System.nanoTime();
    try {
      collectives.abandonCloseWhen(() -> trouble.isOverdue(beginNs));
      collectives.barrier(agent, Call.CLOSE);
      collectives.abandonCloseWhen(() -> false);
      tracing.finish(agent, services.failures());
      return true;
    } catch (Collectives.AbandonedException e) {
      String message = "rank " + services.rank() + " has left the job after its failure";
      services.failures().raiseLoss(agent, message, null);
      return false;
    }
  }

  /** Gives what this rank has sent some time to leave it. */
  static void drain(Messenger messenger, Agent agent, Duration patience) {
    long deadlineNs = System.nanoTime() + patience.toNanos();
    messenger.await(agent, () -> messenger.isDrained(agent) || System.nanoTime() - deadlineNs > 0);
  }
}
