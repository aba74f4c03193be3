package dev.tasklight;

import dev.tasklight.internal.codec.ValueEncoder;

/**
 * Turns values into bytes and back, so that they can go to another rank, and copies them for a task
 * that must own its value. {@link Codecs} covers most types. Any thread may call a codec, and
 * several at once.
 *
 * <pre>{@code
 * class InstantCodec implements Codec<Instant> {
 *   public void encode(Instant time, Encoder out) {
 *     out.writeLong(time.getEpochSecond());
 *     out.writeInt(time.getNano());
 *   }
 *
 *   public Instant decode(Decoder in) {
 *     return Instant.ofEpochSecond(in.readLong(), in.readInt());
 *   }
 * }
 * }</pre>
 */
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
