package dev.tasklight.analysis.internal.check;

import dev.tasklight.analysis.internal.store.Scratch;
import dev.tasklight.analysis.internal.store.SourceTable;
import dev.tasklight.trace.MessageKind;
import dev.tasklight.trace.Sources;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedEdge;
import dev.tasklight.trace.TracedTask;
import dev.tasklight.trace.TracedTemplate;
import dev.tasklight.trace.TracedThread;
import org.jspecify.annotations.Nullable;

/** The pass that looks for every recorded event which another names as its source. */
final class SourceAudit implements TraceVisitor {
  private static final long SEEN = 1;
  private static final long AWAITED = 2;
  private static final long EXCUSED = 3;

  private final SourceTable states;
  private final Omissions omissions;
  private long awaited;

  SourceAudit(Scratch scratch, Omissions omissions) {
    states = new SourceTable(scratch);
    this.omissions = omissions;
  }

  /** How many were named and never seen. */
  long missing() {
    return awaited;
  }

  @Override
  public void taskBegin(TracedThread thread, long timeNs, TracedTask task) {
    for (int i = 0; i < task.sourceCount(); i++) {
      named(thread, timeNs, task.source(i));
    }
    seen(thread, timeNs, task.id(), task.cause());
  }

  @Override
  public void messageSent(
      TracedThread thread,
      long timeNs,
      MessageKind kind,
      int peer,
      long sequence,
      long bytes,
      @Nullable TracedEdge edge,
      long cause) {
    named(thread, timeNs, cause);
  }

  @Override
  public void messageReceived(
      TracedThread thread,
      long timeNs,
      MessageKind kind,
      int peer,
      long sequence,
      long bytes,
      boolean sendRecorded) {
    awaited -= states.getMessage(peer, thread.rank(), sequence) == AWAITED ? 1 : 0;
    states.putMessage(peer, thread.rank(), sequence, SEEN);
  }

  @Override
  public void seed(TracedThread thread, long timeNs, long id, TracedTemplate template, int input) {
    seen(thread, timeNs, id, Sources.NONE);
  }

  @Override
  public void flush(TracedThread thread, long timeNs, long id, long task) {
    seen(thread, timeNs, id, task);
  }

  @Override
  public void pull(
      TracedThread thread, long timeNs, long id, TracedTemplate template, int input, long cause) {
    seen(thread, timeNs, id, cause);
  }

  @Override
  public void release(
      TracedThread thread, long timeNs, long id, String gate, long step, long cause) {
    seen(thread, timeNs, id, cause);
  }

  @Override
  public void contribution(TracedThread thread, long timeNs, long reduction, long source) {
    named(thread, timeNs, source);
  }

  @Override
  public void expectation(
      TracedThread thread, long timeNs, long reduction, long source, long count) {
    named(thread, timeNs, source);
  }

  private void seen(TracedThread thread, long timeNs, long id, long cause) {
    awaited -= states.get(thread.rank(), id) == AWAITED ? 1 : 0;
    states.put(thread.rank(), id, SEEN);
    named(thread, timeNs, cause);
  }

  /** A reduction is only an id: no event defines it. */
  private void named(TracedThread thread, long timeNs, long source) {
    if (Sources.isRecorded(source)
        && Sources.kind(source) != Sources.Kind.REDUCTION
        && states.get(thread.rank(), source) == 0) {
      boolean excused = omissions.before(thread.rank(), timeNs);
      states.put(thread.rank(), source, excused ? EXCUSED : AWAITED);
      awaited += excused ? 0 : 1;
    }
  }
}
