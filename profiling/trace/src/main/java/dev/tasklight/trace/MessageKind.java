package dev.tasklight.trace;

/**
 * What a message between ranks is for. Work messages carry the graph's data. The rest is the
 * runtime's control traffic, which most analyses leave out, as this does in {@link
 * TraceVisitor#messageSent}:
 *
 * <pre>{@code
 * if (kind.isWork()) bytesTo[peer] += bytes;
 * }</pre>
 */
public enum MessageKind {
  VALUE(0),
  SEED(1),
  BROADCAST(2),
  EXPECT(3),
  PULL_REQUEST(4),
  PULL_REPLY(5),
  CREDIT(16),
  WAVE(17),
  COLLECTIVE(18),
  CLOCK(19),
  FAILURE(20),
  WATCHDOG(21),
  COUNTERS(22),
  STEERING(23),
  TRACE_GATHER(24);

  private static final int FIRST_CONTROL_CODE = 16;
  private static final MessageKind[] BY_CODE = new MessageKind[64];

  static {
    for (MessageKind kind : values()) {
      BY_CODE[kind.code] = kind;
    }
  }

  private final int code;

  MessageKind(int code) {
    this.code = code;
  }

  /** Its number on the wire and in traces: under 64, and the same in every version. */
  public int code() {
    return code;
  }

  public boolean isWork() {
    return code < FIRST_CONTROL_CODE;
  }

  /**
   * The kind with this code.
   *
   * @throws IllegalArgumentException if there is none
   */
  public static MessageKind ofCode(int code) {
    MessageKind kind = code >= 0 && code < BY_CODE.length ? BY_CODE[code] : null;
    if (kind == null) {
      throw new IllegalArgumentException("unknown message kind " + code);
    }
    return kind;
  }
}
