package dev.tasklight.internal.codec;

import dev.tasklight.Codec;
import dev.tasklight.Decoder;
import dev.tasklight.Encoder;

/** The place where a type contains itself. It bounds the nesting, before the stack does. */
record RecursiveCodec(Class<?> type, Codec<Object> whole) implements Codec<Object> {
  private static final int MAX_DEPTH = 500;

  @Override
  public void encode(Object value, Encoder out) {
    if (!(out instanceof ValueEncoder ours)) {
      whole.encode(value, out);
      return;
    }
    try {
      check(++ours.depth);
      whole.encode(value, out);
    } finally {
      ours.depth--;
    }
  }

  @Override
  public Object decode(Decoder in) {
    if (!(in instanceof ValueDecoder ours)) {
      return whole.decode(in);
    }
    try {
      check(++ours.depth);
      return whole.decode(in);
    } finally {
      ours.depth--;
    }
  }

  @Override
  public Object copy(Object value) {
    return whole.copy(value);
  }

  private void check(int depth) {
    if (depth >= MAX_DEPTH) {
      throw new IllegalStateException(
          ("a " + type.getSimpleName() + " nests more than " + MAX_DEPTH)
              + " deep, or contains itself; send a list, or implement Codec");
    }
  }
}
