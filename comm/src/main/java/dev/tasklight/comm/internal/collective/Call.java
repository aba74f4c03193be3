package dev.tasklight.comm.internal.collective;

import dev.tasklight.comm.internal.failure.Failure;
import dev.tasklight.comm.internal.wire.WireReader;
import dev.tasklight.comm.internal.wire.WireWriter;

/**
 * A collective call, as all ranks must agree on it. Calls on one topic match in order; calls on
 * different topics may overlap if different threads make them.
 *
 * @param channel the channel of the run whose failure ends the call, or {@link Failure#JOB}
 * @param label names the call in errors, and must be the same on every rank
 */
public record Call(String topic, int channel, String label) {
  public static final Call CLOSE = new Call("close", Failure.JOB, "World.close");

  public static Call onWorld(String label) {
    return new Call("", Failure.JOB, label);
  }

  public static Call toStart(String graph) {
    return new Call("start " + graph, Failure.JOB, "start of graph '" + graph + "'");
  }

  public static Call onRun(int channel, String label) {
    return new Call(Integer.toString(channel), channel, label);
  }

  static Call read(WireReader in) {
    return new Call(in.readString(), (int) in.readSignedVarint(), in.readString());
  }

  void write(WireWriter out) {
    out.writeString(topic);
    out.writeSignedVarint(channel);
    out.writeString(label);
  }

  boolean isClose() {
    return equals(CLOSE);
  }
}
