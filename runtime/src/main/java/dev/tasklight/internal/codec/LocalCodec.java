package dev.tasklight.internal.codec;

import dev.tasklight.Codec;
import dev.tasklight.Decoder;
import dev.tasklight.Encoder;
import java.util.function.Supplier;

/** Stands for values that have no encoding, such as an open file. */
public enum LocalCodec implements Codec<Object> {
  INSTANCE;

  /** Set while this thread is in {@link #copyAround}. */
  private static final ThreadLocal<Boolean> KEEPING = ThreadLocal.withInitial(() -> false);

  /**
   * Runs a copy in which the local parts stay the objects that they are. It is for a value that
   * moves to its only owner, and whose other parts may be shared.
   */
  public static Object copyAround(Supplier<Object> copy) {
    KEEPING.set(true);
    try {
      return copy.get();
    } finally {
      KEEPING.remove();
    }
  }

  @Override
  public void encode(Object value, Encoder out) {
    throw new IllegalStateException(
        ("a " + value.getClass().getName() + " with Codecs.local() cannot leave its rank")
            + "; place its receiver on the same rank, or give it a real codec");
  }

  @Override
  public Object decode(Decoder in) {
    throw new IllegalStateException("a value with Codecs.local() cannot come from another rank");
  }

  @Override
  public Object copy(Object value) {
    if (KEEPING.get()) {
      return value;
    }
    throw new IllegalStateException(
        ("a " + value.getClass().getName() + " with Codecs.local() cannot be copied")
            + "; send it only to readers, or else to one taker from a body that owns it and has not"
            + " flushed, and neither share nor seed it");
  }
}
