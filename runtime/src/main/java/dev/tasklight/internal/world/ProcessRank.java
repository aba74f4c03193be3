package dev.tasklight.internal.world;

import dev.tasklight.TasklightException;
import dev.tasklight.UsageException;
import dev.tasklight.World;
import dev.tasklight.comm.internal.launch.Launch;
import dev.tasklight.comm.internal.launch.Transports;
import dev.tasklight.comm.internal.message.IdlePolicy;
import dev.tasklight.comm.internal.transport.Transport;
import dev.tasklight.comm.internal.transport.TransportException;
import dev.tasklight.internal.schedule.Threads;
import dev.tasklight.profile.internal.lifecycle.Sessions;
import dev.tasklight.trace.internal.support.Log;
import java.time.Duration;

/** Makes this process a rank of the job that it was launched in. */
public final class ProcessRank {
  /** Launchers kill a job when its first rank exits with an error, so rank 0 gets time to speak. */
  private static final Duration HEAD_START = Duration.ofMillis(300);

  private ProcessRank() {}

  public static World join(String[] args) {
    Launch launch = detect(args);
    try {
      return join(launch, Options.read(launch.args(), launch.environment()));
    } catch (TransportException e) {
      throw new TasklightException(String.valueOf(e.getMessage()), e);
    } catch (UsageException e) {
      if (e.rank() > 0) {
        Threads.sleep(HEAD_START);
      }
      throw e;
    }
  }

  private static World join(Launch launch, Options options) {
    Transport transport;
    try {
      transport = Transports.open(launch, options.transport());
    } catch (IllegalArgumentException wrongSetting) {
      return Rank.open(openDefault(launch), Options.refusing(wrongSetting), settings(launch, 1));
    }
    int workers = options.threads().orElseGet(launch::fairThreads);
    launch.bindingWarning(workers).ifPresent(Log::warn);
    return Rank.open(transport, options, settings(launch, workers));
  }

  /** Opens the transport over which the ranks refuse together, unless the mistake concerns it. */
  private static Transport openDefault(Launch launch) {
    try {
      return Transports.open(launch, null);
    } catch (IllegalArgumentException e) {
      throw new UsageException(String.valueOf(e.getMessage()), launch.rank());
    }
  }

  private static RankSettings settings(Launch launch, int workers) {
    IdlePolicy idlePolicy = IdlePolicy.of(launch.workersPerCore(workers));
    return new RankSettings(workers, idlePolicy, launch.jobId(), true, Sessions.takeEarlyChoice());
  }

  private static Launch detect(String[] args) {
    try {
      return Launch.ofThisProcess(args);
    } catch (IllegalArgumentException e) {
      throw new UsageException(String.valueOf(e.getMessage()), 0);
    }
  }
}
