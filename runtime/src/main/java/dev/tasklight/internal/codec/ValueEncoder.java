package dev.tasklight.internal.codec;

import dev.tasklight.Codec;
import dev.tasklight.Encoder;
import dev.tasklight.comm.internal.collective.Format;
import dev.tasklight.comm.internal.wire.SegmentPool;
import dev.tasklight.comm.internal.wire.WireReader;
import dev.tasklight.comm.internal.wire.WireWriter;

/** The wire's writer, as codecs know it. */
public final class ValueEncoder extends WireWriter implements Encoder {
  /** Kept by {@link RecursiveCodec}. */
  int depth;

  public ValueEncoder() {}

  public ValueEncoder(SegmentPool pool) {
    super(pool);
  }

  /**
   * Lets the large arrays of the next value be copied while its message leaves, and not before.
   * That takes ready-made codecs, since one of the program's may refill an array that it has
   * written.
   */
  public void prepareToStream(Mutability mutability) {
    if (mutability.isReadyMade()) {
      deferAll();
    }
  }

  /** The bytes so far. An encoder that is not ours always gives 0. */
  static long written(Encoder out) {
    return out instanceof WireWriter wire ? wire.size() : 0;
  }

  public static <V> V roundTrip(Codec<V> codec, V value) {
    ValueEncoder out = new ValueEncoder();
    codec.encode(value, out);
    return ValueDecoder.decode(codec, new WireReader(out.segments()));
  }

  /** Lets a codec's values take part in collectives. */
  public static <V> Format<V> formatOf(Codec<V> codec) {
    return new Format<>() {
      @Override
      public WireWriter encode(V value) {
        ValueEncoder out = new ValueEncoder();
        codec.encode(value, out);
        return out;
      }

      @Override
      public V decode(WireReader in) {
        return ValueDecoder.decode(codec, in);
      }

      @Override
      public V copy(V value) {
        return codec.copy(value);
      }
    };
  }
}
