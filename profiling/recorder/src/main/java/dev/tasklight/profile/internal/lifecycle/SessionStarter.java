package dev.tasklight.profile.internal.lifecycle;

import dev.tasklight.profile.internal.config.ProfileConfig;
import dev.tasklight.profile.internal.config.ProfileException;
import dev.tasklight.profile.internal.record.Recorder;
import dev.tasklight.profile.internal.storage.RankInfo;
import dev.tasklight.profile.internal.storage.RunId;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/**
 * Starts one rank's session. Rank 0 makes a {@link Plan} from its profile string, since launchers
 * do not always pass the environment on. The runtime sends that to all ranks, and each follows it.
 */
public final class SessionStarter {
  private static final String OFF = "off";

  /**
   * What rank 0 decides for all. If {@code refusal} is not empty, it says why no rank may start.
   */
  public record Plan(String refusal, String profile, String clockId, RunId run) {
    public static Plan refusing(String refusal) {
      return new Plan(refusal, OFF, "", RunId.untraced(0));
    }

    /** The inverse of {@link #words}. */
    public static Plan of(List<String> words) {
      return new Plan(
          words.get(0), words.get(1), words.get(2), RunId.of(words.subList(3, words.size())));
    }

    /** The form in which rank 0 tells the others. */
    public List<String> words() {
      return Stream.concat(Stream.of(refusal, profile, clockId), run.words().stream()).toList();
    }

    public boolean isOff() {
      return profile.equals(OFF);
    }

    /** Whether this process reads another clock than rank 0, and so must measure the offset. */
    public boolean needsClockProbes() {
      return !isOff() && !clockId.equals(Recorder.clockId());
    }
  }

  private final RankInfo rank;

  /** {@code jobId} is empty if the launcher gave none. */
  public SessionStarter(
      int rank, int ranks, int workers, String transport, String jobId, List<String> args) {
    this.rank =
        new RankInfo(rank, ranks, workers, transport, ThisProcess.programName(), jobId, args);
  }

  /** On rank 0: checks the profile string, and reserves the trace's directory. */
  public Plan plan(String profile) {
    try {
      ProfileConfig config = ProfileConfig.parse(profile);
      config.help().ifPresent(System.out::println);
      return config.isOff()
          ? new Plan("", OFF, "", RunId.untraced(0))
          : new Plan("", profile, Recorder.clockId(), Sessions.reserve(config, rank));
    } catch (ProfileException e) {
      return Plan.refusing(String.valueOf(e.getMessage()));
    }
  }

  /**
   * Starts recording as the plan says.
   *
   * @throws IOException with a message for the user, if this rank cannot read or make its files
   */
  public Session start(Plan plan) throws IOException {
    try {
      ProfileConfig config = plan.isOff() ? ProfileConfig.OFF : ProfileConfig.parse(plan.profile());
      return Sessions.start(config, rank, plan.run());
    } catch (ProfileException e) {
      throw new IOException(e.getMessage(), e);
    }
  }
}
