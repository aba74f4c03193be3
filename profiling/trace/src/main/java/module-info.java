/** Reads Tasklight's traces. Start at {@link dev.tasklight.trace.Trace}. */
@SuppressWarnings("module") // The modules that the doors open to are built after this one.
module dev.tasklight.trace {
  requires java.logging;
  requires static org.jspecify;

  exports dev.tasklight.trace;
  exports dev.tasklight.trace.internal.format to
      dev.tasklight.profile;
  exports dev.tasklight.trace.internal.merge to
      dev.tasklight.profile;
  exports dev.tasklight.trace.internal.support to
      dev.tasklight,
      dev.tasklight.comm,
      dev.tasklight.profile;
}
