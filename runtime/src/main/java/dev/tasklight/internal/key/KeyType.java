package dev.tasklight.internal.key;

import dev.tasklight.comm.internal.wire.WireReader;
import dev.tasklight.comm.internal.wire.WireWriter;
import dev.tasklight.internal.codec.RecordAccess;
import dev.tasklight.profile.internal.record.ThreadRecorder;
import dev.tasklight.trace.KeyField;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the runtime can do with the keys of one class.
 *
 * <p>A key is always passed around as two things, an object and 64 <em>bits</em>. If its parts fit,
 * the bits are those parts side by side and stand for the key exactly; otherwise they are a hash. A
 * {@code long} key is its bits, and its object is the placeholder {@link #UNBOXED}.
 */
public final class KeyType {
  /** Stands where the object of a {@code long} key would. */
  public static final Object UNBOXED = new Object();

  public static final KeyType LONG = new KeyType(Long.class, true);

  /** Keys that differ only in these low bits of each part are neighbours. */
  private static final int NEIGHBOUR_BITS = 5;

  private static final ClassValue<KeyType> OF_CLASS =
      new ClassValue<>() {
        @Override
        protected KeyType computeValue(Class<?> type) {
          return new KeyType(type, false);
        }
      };

  private final Class<?> type;
  private final boolean unboxed;
  private final KeyShape shape;
  private final boolean needsSnapshot;
  private final KeyPart[] parts;
  private final @Nullable MethodHandle packer;
  private final long neighbourhoodMask;

  private KeyType(Class<?> type, boolean unboxed) {
    this.type = type;
    this.unboxed = unboxed;
    List<KeyPart> found = new ArrayList<>();
    shape = KeyShape.of(type, found);
    needsSnapshot = shape.needsSnapshot();
    parts = found.toArray(KeyPart[]::new);
    boolean exact =
        found.stream().allMatch(part -> part.width > 0)
            && found.stream().mapToInt(part -> part.width).sum() <= Long.SIZE;
    packer = exact ? packerOf(parts) : null;
    neighbourhoodMask = exact ? neighbourhoodMaskOf(parts) : -1L << Integer.SIZE;
  }

  /** Throws {@link IllegalArgumentException} if the class cannot be a key. */
  public static KeyType of(Class<?> type) {
    return OF_CLASS.get(MethodType.methodType(type).wrap().returnType());
  }

  public String name() {
    return unboxed ? "long" : type.getSimpleName();
  }

  /** Whether keys are their bits, which {@link #write} puts on the wire as a signed varint. */
  public boolean isUnboxed() {
    return unboxed;
  }

  public List<KeyField> fields() {
    return Arrays.stream(parts).map(part -> part.field).toList();
  }

  boolean isInstance(@Nullable Object key) {
    return type.isInstance(key);
  }

  /** The object that goes with a key given as a {@code long}. */
  public Object objectOf(long key) {
    return unboxed ? UNBOXED : key;
  }

  /** Returns an equal key that the program cannot change: the key itself, unless it has arrays. */
  public Object snapshot(Object key) {
    try {
      return needsSnapshot ? shape.snapshot(key) : key;
    } catch (NullPointerException e) {
      throw holdsNull(key, e);
    }
  }

  /** Throws {@link IllegalArgumentException} if the key is or holds null. */
  public long bits(Object key) {
    try {
      return packer != null ? (long) packer.invokeExact(key) : hash(key);
    } catch (NullPointerException e) {
      throw holdsNull(key, e);
    } catch (Throwable e) {
      throw RecordAccess.unchecked(e);
    }
  }

  /**
   * A hash for comparing keys that cannot be put side by side. {@link #bits} alone will not do,
   * since short strings such as "Aa" and "BB" share their hash codes.
   */
  public long digest(Object key, long bits) {
    long digest = bits;
    for (int p = 0; packer == null && p < parts.length; p++) {
      if (parts[p].width == 0 && parts[p].object(key) instanceof String text) {
        for (int i = 0; i < text.length(); i++) {
          digest = absorb(digest, text.charAt(i));
        }
      }
    }
    return digest;
  }

  /** Whether two keys that have the same bits are equal. */
  public boolean equalGivenBits(Object a, Object b) {
    return packer != null || compare(a, b) == 0;
  }

  /** A number that nearby keys share, so that one worker's keys tend to share a lock. */
  public long neighbourhood(long bits) {
    return bits & neighbourhoodMask;
  }

  public int compare(Object a, long bitsOfA, Object b, long bitsOfB) {
    return unboxed ? Long.compare(bitsOfA, bitsOfB) : compare(a, b);
  }

  public void write(Object key, long bits, WireWriter out) {
    int unused = Long.SIZE;
    for (KeyPart part : parts) {
      if (packer == null) {
        part.write(key, out);
      } else {
        unused -= part.width;
        out.writeSignedVarint(part.numberIn(bits, unused));
      }
    }
  }

  /** Reads a key. A {@code long} one comes boxed, which {@link #bits} takes. */
  public Object read(WireReader in) {
    return shape.read(in);
  }

  public void record(Object key, long bits, ThreadRecorder recorder) {
    int unused = Long.SIZE;
    for (KeyPart part : parts) {
      if (packer == null) {
        part.record(key, recorder);
      } else {
        unused -= part.width;
        recorder.keyLong(part.numberIn(bits, unused));
      }
    }
  }

  public String print(Object key, long bits) {
    return unboxed ? Long.toString(bits) : shape.print(key);
  }

  /** Spreads every bit of a number over all of them: the finaliser of SplitMix64. */
  public static long mix(long bits) {
    long mixed = (bits ^ (bits >>> 30)) * 0xBF58476D1CE4E5B9L;
    mixed = (mixed ^ (mixed >>> 27)) * 0x94D049BB133111EBL;
    return mixed ^ (mixed >>> 31);
  }

  private int compare(Object a, Object b) {
    for (KeyPart part : parts) {
      int order = part.compare(a, b);
      if (order != 0) {
        return order;
      }
    }
    return 0;
  }

  private IllegalArgumentException holdsNull(Object key, NullPointerException cause) {
    return new IllegalArgumentException("a key cannot be or hold null: " + shape.print(key), cause);
  }

  /**
   * The high half hashes the neighbourhood, and the low half the key. Each element of an array
   * counts as a part, so that {@code {i, j}} has the same neighbours as a record of i and j.
   */
  private long hash(Object key) {
    long near = 0;
    long exact = 0;
    for (KeyPart part : parts) {
      Object array = part.isArray() ? part.object(key) : null;
      long value = part.isArray() ? Array.getLength(array) : part.hash(key);
      near = absorb(near, value >> NEIGHBOUR_BITS);
      exact = absorb(exact, value);
      for (int i = 0; array != null && i < value; i++) {
        long element = KeyPart.element(array, i);
        near = absorb(near, element >> NEIGHBOUR_BITS);
        exact = absorb(exact, element);
      }
    }
    return (near & neighbourhoodMask) | (mix(exact) >>> Integer.SIZE);
  }

  /** The shift matters for parts that differ only in their high bits, as round doubles do. */
  private static long absorb(long hash, long value) {
    long product = (hash + value + 1) * 0x9E3779B97F4A7C15L;
    return product ^ (product >>> Integer.SIZE);
  }

  /** One handle for the whole key, so that it compiles to a few loads and shifts. */
  private static MethodHandle packerOf(KeyPart[] parts) {
    MethodType ofKey = MethodType.methodType(long.class, Object.class);
    if (parts.length == 0) {
      return MethodHandles.empty(ofKey);
    }
    MethodHandle packed = parts[0].getter;
    int shift = parts[0].width;
    MethodHandle placeAbove =
        KeyPart.method(KeyType.class, "placeAbove", int.class, long.class, long.class);
    for (int i = 1; i < parts.length; i++) {
      MethodHandle step = MethodHandles.insertArguments(placeAbove, 0, shift);
      step = MethodHandles.filterArguments(step, 0, packed, parts[i].getter);
      packed = MethodHandles.permuteArguments(step, ofKey, 0, 0);
      shift += parts[i].width;
    }
    return packed;
  }

  static long placeAbove(int shift, long low, long high) {
    return (low & ~(-1L << shift)) | (high << shift);
  }

  private static long neighbourhoodMaskOf(KeyPart[] parts) {
    long mask = -1;
    int shift = 0;
    for (KeyPart part : parts) {
      mask &= ~(~(-1L << Math.min(NEIGHBOUR_BITS, part.width)) << shift);
      shift += part.width;
    }
    return mask;
  }
}
