package dev.tasklight.profile.internal;

/** The identity and the directory of a run. Rank 0 claims them for all. */
public record RunId(long id, String directory) {
  public static RunId claim(ProfileConfig config, RankInfo rankZero) {
    return new RunId(0, "");
  }
}
