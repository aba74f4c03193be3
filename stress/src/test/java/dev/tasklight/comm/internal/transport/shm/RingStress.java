package dev.tasklight.comm.internal.transport.shm;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;

/** A record is read whole or not at all. Each byte of a payload is its record's label. */
public final class RingStress {
  private static final int CAPACITY = 512;

  /** With its header, a record takes two cache lines. */
  private static final int LENGTH = 100;

  private static final int TORN = -1;

  private RingStress() {}

  /** The reader follows right behind two writes. */
  @JCStressTest
  @Outcome(
      id = {"0, 0", "0, 1", "1, 0", "1, 2"},
      expect = ACCEPTABLE,
      desc = "Whole and in order")
  @Outcome(expect = FORBIDDEN, desc = "Torn, or out of order")
  @State
  public static class Publication {
    private final Ends ring = new Ends();

    @Actor
    public void writer() {
      ring.tryWrite(1);
      ring.tryWrite(2);
    }

    @Actor
    public void reader(II_Result result) {
      result.r1 = ring.read();
      result.r2 = ring.read();
    }
  }

  /** The writer of a full ring reuses the memory of the record that the reader is leaving. */
  @JCStressTest
  @Outcome(
      id = {"12, 3", "12, 34", "12, 345"},
      expect = ACCEPTABLE,
      desc = "Whole and in order")
  @Outcome(expect = FORBIDDEN, desc = "Overwritten while it was read")
  @State
  public static class Reuse {
    private final Ends ring = new Ends();

    public Reuse() {
      for (int label = 1; label <= 3; label++) {
        ring.tryWrite(label);
      }
    }

    @Actor
    public void writer() {
      if (ring.tryWrite(4)) {
        ring.tryWrite(5);
      }
    }

    @Actor
    public void reader(II_Result result) {
      result.r1 = 10 * ring.read() + ring.read();
    }

    @Arbiter
    public void rest(II_Result result) {
      int labels = 0;
      for (int left = 4, label = ring.read(); left > 0 && label != 0; left--, label = ring.read()) {
        labels = 10 * labels + label;
      }
      result.r2 = labels;
    }
  }

  private static final class Ends {
    private final ByteBuffer memory = ByteBuffer.allocateDirect(Ring.footprint(CAPACITY));
    private final Ring.Writer writer = new Ring.Writer(memory.duplicate());
    private final Ring.Reader reader = new Ring.Reader(memory.duplicate());

    boolean tryWrite(int label) {
      boolean room = writer.hasRoomFor(LENGTH);
      if (room) {
        byte[] payload = new byte[LENGTH];
        Arrays.fill(payload, (byte) label);
        writer.write(label, payload, 0, LENGTH);
      }
      return room;
    }

    /** Returns the next record's label, 0 if there is none, or {@link #TORN}. */
    int read() {
      int label = reader.next();
      if (label == 0) {
        return 0;
      }
      ByteBuffer payload = reader.payload();
      boolean whole = payload.remaining() == LENGTH;
      while (payload.hasRemaining()) {
        whole &= payload.get() == label;
      }
      reader.remove();
      return whole ? label : TORN;
    }
  }
}
