package dev.tasklight.internal.codec;

import dev.tasklight.Codec;
import dev.tasklight.Codecs;
import dev.tasklight.Decoder;
import dev.tasklight.Encoder;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.BitSet;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Codecs of the JDK's everyday value classes, for the parts of a derived codec. */
final class JdkCodecs {
  /** The only one of them whose values can change. */
  static final Codec<BitSet> BIT_SET =
      new AdaptedCodec<>(Codecs.LONGS, BitSet::toLongArray, BitSet::valueOf);

  private static final Codec<BigInteger> BIG_INTEGER =
      checked(
          (out, value) -> Codecs.BYTES.encode(value.toByteArray(), out),
          in -> new BigInteger(Codecs.BYTES.decode(in)));

  static final Map<Class<?>, Codec<?>> BY_CLASS =
      Map.of(
          BitSet.class,
          BIT_SET,
          BigInteger.class,
          BIG_INTEGER,
          BigDecimal.class,
          checked(
              (out, value) -> {
                BIG_INTEGER.encode(value.unscaledValue(), out);
                out.writeInt(value.scale());
              },
              in -> new BigDecimal(BIG_INTEGER.decode(in), in.readInt())),
          UUID.class,
          checked(
              (out, value) -> {
                out.writeLong(value.getMostSignificantBits());
                out.writeLong(value.getLeastSignificantBits());
              },
              in -> new UUID(in.readLong(), in.readLong())),
          Instant.class,
          checked(
              (out, value) -> {
                out.writeLong(value.getEpochSecond());
                out.writeInt(value.getNano());
              },
              in -> Instant.ofEpochSecond(in.readLong(), in.readInt())),
          Duration.class,
          checked(
              (out, value) -> {
                out.writeLong(value.getSeconds());
                out.writeInt(value.getNano());
              },
              in -> Duration.ofSeconds(in.readLong(), in.readInt())));

  private JdkCodecs() {}

  /** Reports bytes that the class refuses in the same way as any other malformed value. */
  private static <V> Codec<V> checked(BiConsumer<Encoder, V> write, Function<Decoder, V> read) {
    return ScalarCodec.of(
        write,
        in -> {
          try {
            return read.apply(in);
          } catch (ArithmeticException | DateTimeException | NumberFormatException e) {
            throw new IllegalStateException("read an impossible value: " + e.getMessage(), e);
          }
        });
  }
}
