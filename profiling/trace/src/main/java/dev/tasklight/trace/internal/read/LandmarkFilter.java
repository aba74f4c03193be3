package dev.tasklight.trace.internal.read;

import dev.tasklight.trace.Ending;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedRegion;
import dev.tasklight.trace.TracedThread;

/** Passes on only marks, phases and fences. */
record LandmarkFilter(TraceVisitor visitor) implements TraceVisitor {
  @Override
  public void mark(TracedThread thread, long timeNs, String name) {
    visitor.mark(thread, timeNs, name);
  }

  @Override
  public void fenceBegin(TracedThread thread, long timeNs, String graph, long epoch) {
    visitor.fenceBegin(thread, timeNs, graph, epoch);
  }

  @Override
  public void fenceEnd(TracedThread thread, long timeNs, String graph, long epoch, Ending ending) {
    visitor.fenceEnd(thread, timeNs, graph, epoch, ending);
  }

  @Override
  public void regionBegin(TracedThread thread, long timeNs, TracedRegion region, long iteration) {
    if (region.kind() == TracedRegion.Kind.PHASE) {
      visitor.regionBegin(thread, timeNs, region, iteration);
    }
  }

  @Override
  public void regionEnd(
      TracedThread thread, long timeNs, TracedRegion region, long iteration, Ending ending) {
    if (region.kind() == TracedRegion.Kind.PHASE) {
      visitor.regionEnd(thread, timeNs, region, iteration, ending);
    }
  }
}
