package dev.tasklight.internal.codec;

import dev.tasklight.Codec;
import dev.tasklight.Decoder;
import dev.tasklight.Encoder;
import org.jspecify.annotations.Nullable;

/**
 * Lets a part of a value be null. Whole values never are, which is why {@link Codec} forbids it.
 */
@SuppressWarnings("NullAway")
record NullableCodec(Codec<Object> present) implements Codec<Object> {
  @Override
  public void encode(@Nullable Object value, Encoder out) {
    out.writeBoolean(value != null);
    if (value != null) {
      present.encode(value, out);
    }
  }

  @Override
  public @Nullable Object decode(Decoder in) {
    return in.readBoolean() ? present.decode(in) : null;
  }

  @Override
  public @Nullable Object copy(@Nullable Object value) {
    return value == null ? null : present.copy(value);
  }
}
