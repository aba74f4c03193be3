package dev.tasklight.fuzz;

import dev.tasklight.comm.internal.wire.WireWriter;
import dev.tasklight.internal.key.KeyType;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;

/** Keys from the wire. An input is the number of a key type, and then a key. */
final class KeysTarget implements FuzzTarget {
  enum Side {
    LEFT,
    RIGHT
  }

  record Packed(boolean z, byte b, short s, char c, Side side) {}

  record Hashed(String name, int[] ints, long[] longs, float f, double d, Packed inner) {}

  private static final Packed PACKED = new Packed(true, (byte) -1, (short) 300, 'c', Side.RIGHT);
  private static final List<Object> SAMPLES =
      List.of(
          -5L,
          "key",
          new byte[] {1, -2},
          new UUID(3, -4),
          PACKED,
          new Hashed("a", new int[] {1, -2}, new long[] {1L << 40}, 0.5f, -0.0, PACKED));

  @Override
  public List<byte[]> seeds() {
    return IntStream.range(0, SAMPLES.size())
        .mapToObj(i -> Wire.prefixed(i, Wire.bytes(write(typeOf(i), SAMPLES.get(i)))))
        .toList();
  }

  @Override
  public boolean accepts(byte[] input) {
    if (input.length == 0) {
      return false;
    }
    KeyType type = typeOf(input[0]);
    Object key;
    try {
      key = type.read(Wire.afterPrefix(input));
    } catch (IllegalStateException e) {
      return FuzzTarget.refusal(e);
    }
    Object twin = type.read(Wire.afterPrefix(Wire.prefixed(0, Wire.bytes(write(type, key)))));
    long bits = type.bits(key);
    FuzzTarget.check(
        bits == type.bits(twin) && type.equalGivenBits(key, twin), "a key survives the wire");
    FuzzTarget.check(
        type.print(key, bits).equals(type.print(twin, bits)), "equal keys print alike");
    return true;
  }

  private static KeyType typeOf(int number) {
    return KeyType.of(SAMPLES.get(Math.floorMod(number, SAMPLES.size())).getClass());
  }

  private static WireWriter write(KeyType type, Object key) {
    WireWriter out = new WireWriter();
    type.write(key, type.bits(key), out);
    return out;
  }
}
