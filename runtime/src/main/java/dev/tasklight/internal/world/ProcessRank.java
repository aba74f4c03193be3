package dev.tasklight.internal.world;

import dev.tasklight.TasklightException;
import dev.tasklight.UsageException;
import dev.tasklight.World;
import dev.tasklight.comm.internal.launch.CoreShare;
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
  /**
   * A launcher kills the job as soon as one rank exits with an error. The other ranks wait so long
   * before they throw, so that rank 0 can print the message first.
   */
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
      return Rank.open(
          openDefault(launch),
          Options.refusing(wrongSetting),
          settings(launch, launch.shareCores(), 1));
    }
    CoreShare cores = launch.shareCores();
    int workers = options.threads().orElseGet(cores::fairThreads);
    launch.bindingWarning(cores, workers).ifPresent(Log::warn);
    return Rank.open(transport, options, settings(launch, cores, workers));
  }

  /**
   * Opens the default transport after a wrong setting, so that all ranks can report that together.
   * It throws if the default cannot be opened either.
   */
  private static Transport openDefault(Launch launch) {
    try {
      return Transports.open(launch, null);
    } catch (IllegalArgumentException e) {
      throw new UsageException(String.valueOf(e.getMessage()), launch.rank());
    }
  }

  private static RankSettings settings(Launch launch, CoreShare cores, int workers) {
    IdlePolicy idlePolicy = IdlePolicy.of(cores.workersPerCore(workers));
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
