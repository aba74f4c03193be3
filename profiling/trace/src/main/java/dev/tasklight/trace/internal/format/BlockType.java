package dev.tasklight.trace.internal.format;

/** What a block holds. A reader passes over the codes that it does not know. */
public enum BlockType {
  UNKNOWN(0),
  CHUNK(1),
  RING(2),
  CLOCK(3),
  DAMAGE(4),
  INDEX(5),
  END(6),
  RANK(16),
  SCHEMA(17),
  SETUP(18),
  METADATA(19),
  THREAD(20),
  THREAD_END(21),
  NAME(22),
  TEMPLATE(23),
  EDGE(24),
  REGION(25),
  COUNTER(26),
  PROBE(27),
  NOTE(28),
  TOTAL(29),
  GAP(30),
  ALIVE(31),
  CLOSE(32),
  SIGNAL(33),
  MEASURED(34);

  private static final BlockType[] ALL = values();

  private final int code;

  BlockType(int code) {
    this.code = code;
  }

  public int code() {
    return code;
  }

  public static BlockType ofCode(int code) {
    for (BlockType type : ALL) {
      if (type.code == code) {
        return type;
      }
    }
    return UNKNOWN;
  }
}
