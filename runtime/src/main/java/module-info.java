/** Task graphs across the ranks of a job. Start at {@link dev.tasklight.World}. */
module dev.tasklight {
  requires transitive dev.tasklight.profile;
  requires dev.tasklight.comm;
  requires dev.tasklight.trace;
  requires static org.jspecify;

  exports dev.tasklight;
}
