/** Regions, counters and marks for any program. Start at {@link dev.tasklight.profile.Profiler}. */
@SuppressWarnings("module") // The modules that the doors open to are built after this one.
module dev.tasklight.profile {
  requires dev.tasklight.trace;
  requires jdk.management;
  requires static jdk.jfr;
  requires static org.jspecify;

  exports dev.tasklight.profile;
  exports dev.tasklight.profile.internal.control to
      dev.tasklight;
  exports dev.tasklight.profile.internal.lifecycle to
      dev.tasklight;
  exports dev.tasklight.profile.internal.measure to
      dev.tasklight;
  exports dev.tasklight.profile.internal.record to
      dev.tasklight,
      dev.tasklight.comm;
}
