package dev.tasklight;

import dev.tasklight.internal.codec.ValueEncoder;

/** Turns values into bytes and back. Any thread may call it, and several at once. */
public interface Codec<V> {
  /** Writes the value and leaves it as it is. It is also called to check a value for changes. */
  void encode(V value, Encoder out);

  /** Reads exactly what {@link #encode} wrote. */
  V decode(Decoder in);

  /** Returns a value that shares nothing changeable with this one. Override it to be quicker. */
  default V copy(V value) {
    return ValueEncoder.roundTrip(this, value);
  }
}
