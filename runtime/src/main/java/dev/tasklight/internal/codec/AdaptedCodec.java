package dev.tasklight.internal.codec;

import dev.tasklight.Codec;
import dev.tasklight.Decoder;
import dev.tasklight.Encoder;
import java.util.Objects;
import java.util.function.Function;

/** Codes one class as another. The two functions are the program's, and may do anything. */
public record AdaptedCodec<V, W>(
    Codec<W> wire,
    Function<? super V, ? extends W> toWire,
    Function<? super W, ? extends V> fromWire)
    implements Codec<V> {
  public AdaptedCodec {
    Objects.requireNonNull(wire, "the codec is null");
    Objects.requireNonNull(toWire, "toWire is null");
    Objects.requireNonNull(fromWire, "fromWire is null");
  }

  @Override
  public void encode(V value, Encoder out) {
    wire.encode(wireForm(value), out);
  }

  @Override
  public V decode(Decoder in) {
    return valueOf(wire.decode(in));
  }

  @Override
  public V copy(V value) {
    return valueOf(wire.copy(wireForm(value)));
  }

  private W wireForm(V value) {
    return Objects.requireNonNull(toWire.apply(value), "toWire returned null");
  }

  private V valueOf(W wireForm) {
    return Objects.requireNonNull(fromWire.apply(wireForm), "fromWire returned null");
  }
}
