package dev.tasklight.profile.internal;

import dev.tasklight.trace.Activity;
import dev.tasklight.trace.Detail;
import dev.tasklight.trace.MessageKind;

/** Records the events of one thread. So far it records nothing. */
public final class ThreadRecorder {
  ThreadRecorder() {}

  public long taskOpen(int template, long priority) {
    return Source.NONE;
  }

  public void keyLong(long value) {}

  public void keyString(String value) {}

  public void keyLongs(long[] value) {}

  public void input(long source) {}

  public void gatheredInputs(long[] sources) {}

  public void taskBegin(long cause) {}

  public void taskEnd(boolean failed) {}

  public long seed(int template, int input) {
    return Source.NONE;
  }

  public long flush(long task) {
    return Source.NONE;
  }

  public long pull(int template, int input, long cause) {
    return Source.NONE;
  }

  public long release(int gate, long step, long cause) {
    return Source.NONE;
  }

  public long newReduction() {
    return Source.NONE;
  }

  public void contribution(long reduction, long source) {}

  public void expectation(long reduction, long source, long count) {}

  public boolean messageSent(
      MessageKind kind, int peer, long sequence, long bytes, int edge, long cause) {
    return false;
  }

  public long messageReceived(
      MessageKind kind, int peer, long sequence, long bytes, boolean sendRecorded) {
    return Source.NONE;
  }

  public void begin(Activity activity) {}

  public void end(Activity activity) {}

  public void fenceBegin(int graph, long epoch) {}

  public void fenceEnd(int graph, long epoch) {}

  public boolean wantsDetail() {
    return false;
  }

  public void detail(Detail what, int template, long beginNs, long bytesOrCount) {}
}
