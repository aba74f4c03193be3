package dev.tasklight.internal.codec;

import dev.tasklight.Codec;
import dev.tasklight.Decoder;
import dev.tasklight.Encoder;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** A codec of small values that cannot change, which are therefore neither copied nor grouped. */
public record ScalarCodec<V>(BiConsumer<Encoder, V> write, Function<Decoder, V> read)
    implements Codec<V> {
  /** What stands for the value of a signal. */
  public static final Object SIGNALLED = new Object();

  public static final Codec<Boolean> BOOLEAN = of(Encoder::writeBoolean, Decoder::readBoolean);
  public static final Codec<Integer> INT = of(Encoder::writeInt, Decoder::readInt);
  public static final Codec<Long> LONG = of(Encoder::writeLong, Decoder::readLong);
  public static final Codec<Float> FLOAT = of(Encoder::writeFloat, Decoder::readFloat);
  public static final Codec<Double> DOUBLE = of(Encoder::writeDouble, Decoder::readDouble);
  public static final Codec<String> STRING = of(Encoder::writeString, Decoder::readString);

  @SuppressWarnings("unchecked") // No program ever sees the stand-in as a Void.
  public static final Codec<Void> SIGNAL =
      (Codec<Void>) (Codec<?>) of((out, value) -> {}, in -> SIGNALLED);

  static <V> Codec<V> of(BiConsumer<Encoder, V> write, Function<Decoder, V> read) {
    return new ScalarCodec<>(write, read);
  }

  @Override
  public void encode(V value, Encoder out) {
    write.accept(out, value);
  }

  @Override
  public V decode(Decoder in) {
    return read.apply(in);
  }

  @Override
  public V copy(V value) {
    return value;
  }
}
