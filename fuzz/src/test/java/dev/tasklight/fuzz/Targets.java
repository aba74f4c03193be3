package dev.tasklight.fuzz;

import dev.tasklight.comm.internal.launch.PmiTarget;
import dev.tasklight.comm.internal.transport.tcp.CardTarget;
import dev.tasklight.comm.internal.transport.tcp.HandshakeTarget;
import dev.tasklight.comm.internal.transport.tcp.StreamTarget;
import dev.tasklight.workloads.internal.cholesky.MatrixTarget;
import dev.tasklight.workloads.internal.workflow.WorkflowTarget;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.Function;

/** Every target, by the name that {@code fuzz/run} takes. */
enum Targets {
  TRACE(TraceTarget::new),
  FRAMES(scratch -> new FramesTarget()),
  HANDSHAKE(scratch -> new HandshakeTarget()),
  STREAM(scratch -> new StreamTarget()),
  CARD(scratch -> new CardTarget()),
  PMI(scratch -> new PmiTarget()),
  CODECS(scratch -> new CodecsTarget()),
  KEYS(scratch -> new KeysTarget()),
  PROFILE(scratch -> new ProfileTarget()),
  FILTER(FilterTarget::new),
  COUNTERS(scratch -> new CountersTarget()),
  MATRIX(scratch -> new MatrixTarget()),
  WORKFLOW(scratch -> new WorkflowTarget());

  private final Function<Path, FuzzTarget> constructor;

  Targets(Function<Path, FuzzTarget> constructor) {
    this.constructor = constructor;
  }

  static Targets named(String name) {
    return valueOf(name.toUpperCase(Locale.ROOT));
  }

  FuzzTarget in(Path scratchDirectory) {
    return constructor.apply(scratchDirectory);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
