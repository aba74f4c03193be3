/** Messages between ranks. It has no API: all that it exports is for the runtime. */
@SuppressWarnings({
  "module",
  "requires-automatic"
}) // The runtime is built later; JNA has only a name.
module dev.tasklight.comm {
  requires com.sun.jna;
  requires dev.tasklight.profile;
  requires dev.tasklight.trace;
  requires io.netty.buffer;
  requires io.netty.common;
  requires io.netty.transport;
  requires org.jctools.core.jdk11;
  // JCTools uses Unsafe, but declares that as optional.
  requires jdk.unsupported;
  requires static org.jspecify;

  exports dev.tasklight.comm.internal.clock to
      dev.tasklight;
  exports dev.tasklight.comm.internal.collective to
      dev.tasklight;
  exports dev.tasklight.comm.internal.failure to
      dev.tasklight;
  exports dev.tasklight.comm.internal.launch to
      dev.tasklight;
  exports dev.tasklight.comm.internal.message to
      dev.tasklight;
  exports dev.tasklight.comm.internal.transport to
      dev.tasklight;
  exports dev.tasklight.comm.internal.wire to
      dev.tasklight;
}
