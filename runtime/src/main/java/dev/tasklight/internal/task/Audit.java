package dev.tasklight.internal.task;

import dev.tasklight.internal.codec.ValueEncoder;
import dev.tasklight.trace.InputKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.zip.CRC32C;

/** Checked mode: checksums of what a task has read and sent, none of which it may change. */
final class Audit {
  private record Seal(Inlet inlet, Object value, long checksum, boolean sent) {}

  private final Instance task;
  private final List<Seal> seals = new ArrayList<>();

  /** The sends of one object to many keys need one seal. */
  private final Set<Object> sentValues = Collections.newSetFromMap(new IdentityHashMap<>());

  private int verified;

  private Audit(Instance task) {
    this.task = task;
  }

  static Audit of(Instance task) {
    Instance.Rest rest = task.rest();
    if (rest.audit == null) {
      rest.audit = new Audit(task);
    }
    return rest.audit;
  }

  void noteInputs() {
    for (Inlet inlet : task.node.inlets) {
      Object value = task.value(inlet.index);
      if (value instanceof Gathering values && inlet.kind == InputKind.GATHERS) {
        values.forEach(element -> seal(inlet, element, false));
      } else if (value != null && inlet.isReadOnly()) {
        seal(inlet, value, false);
      }
    }
  }

  void noteSent(Instance send) {
    if (!send.inlet.scalar && sentValues.add(send.carried())) {
      seal(send.inlet, send.carried(), true);
    }
  }

  /** Verifies what was sealed since the last flush. */
  void verifyStaged() {
    seals.subList(verified, seals.size()).forEach(this::verify);
    verified = seals.size();
  }

  void verifyAll() {
    seals.forEach(this::verify);
  }

  private void seal(Inlet inlet, Object value, boolean sent) {
    if (!inlet.scalar) {
      seals.add(new Seal(inlet, value, checksum(inlet, value), sent));
    }
  }

  private void verify(Seal seal) {
    if (checksum(seal.inlet(), seal.value()) != seal.checksum()) {
      throw Fault.of(
          task,
          seal.sent()
              ? "changed a value after sending it to " + seal.inlet().spec() + "; use share instead"
              : ("changed its read-only input '" + seal.inlet().name + "' (or another reader of")
                  + " the same value did, meanwhile); declare it with takes instead");
    }
  }

  private static long checksum(Inlet inlet, Object value) {
    ValueEncoder out = new ValueEncoder();
    inlet.codec.encode(value, out);
    CRC32C checksum = new CRC32C();
    out.segments().forEach(segment -> checksum.update(segment.bytes(), 0, segment.length()));
    return checksum.getValue();
  }
}
