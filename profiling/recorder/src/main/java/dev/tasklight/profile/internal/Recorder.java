package dev.tasklight.profile.internal;

import dev.tasklight.trace.InputDefinition;
import dev.tasklight.trace.KeyField;
import dev.tasklight.trace.MessageKind;
import dev.tasklight.trace.NoteKind;
import dev.tasklight.trace.ThreadRole;
import java.util.List;

/** The recorder of one rank. So far it records nothing. */
public final class Recorder {
  private Recorder() {}

  public static Recorder off() {
    return new Recorder();
  }

  public static Recorder start(ProfileConfig config, RankInfo rank, RunId run) {
    return off();
  }

  public static String clockId() {
    return "";
  }

  public boolean isEnabled() {
    return false;
  }

  public ThreadRecorder attach(ThreadRole role, String name) {
    return new ThreadRecorder();
  }

  public int defineGraph(String name) {
    return 0;
  }

  public int defineTemplate(
      int graph,
      String name,
      String keyType,
      List<KeyField> key,
      List<InputDefinition> inputs,
      boolean sink) {
    return 0;
  }

  public int defineEdge(int fromTemplate, int toTemplate, int toInput) {
    return 0;
  }

  public int defineGate(int graph, String name) {
    return 0;
  }

  public void clockProbe(long sentNs, long rankZeroNs, long receivedNs) {}

  public void note(NoteKind kind, String text) {}

  public void messageTotals(int peer, MessageKind kind, long sent, long sentBytes, long received) {}

  public void close() {}

  public void mergeRun() {}
}
