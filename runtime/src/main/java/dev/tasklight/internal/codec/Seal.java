package dev.tasklight.internal.codec;

import dev.tasklight.Codec;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Remembers a checksum of a value, to tell later whether the value has changed. It never reports a
 * change that did not happen.
 *
 * <p>For a ready-made codec the encoding decides. A codec of the program's own may write other
 * bytes for the same value, such as the time, and its objects may fill a cache when they are read.
 * So such a value has changed only if both its encoding and its state in memory have.
 */
public final class Seal {
  private final Codec<Object> codec;
  private final Object value;
  private final boolean custom;

  // Each is null if it could not be taken, and then the seal never breaks.
  private final @Nullable Checksum encoding;
  private final @Nullable Checksum state;

  private Seal(Codec<Object> codec, Object value, boolean custom) {
    this.codec = codec;
    this.value = value;
    this.custom = custom;
    Checksum untouched = custom ? stateNow() : null;
    encoding = encodingNow();
    state = custom ? stateNow() : null;
    if (differ(untouched, state) && isShorter(encodingNow(), encoding)) {
      throw new IllegalStateException(
          ("the codec " + codec.getClass().getName() + " uses up the value that it encodes")
              + "; encode must leave it as it is, so read a buffer through duplicate()");
    }
  }

  public static Seal of(Codec<Object> codec, Mutability mutability, Object value) {
    if (mutability != Mutability.CUSTOM) {
      return new Seal(codec, value, false);
    }
    // An array of numbers is all state, so there is no need to ask the program's codec.
    return ArrayCodec.of(value.getClass())
        .map(bulk -> new Seal(Derivation.erase(bulk), value, false))
        .orElseGet(() -> new Seal(codec, value, true));
  }

  public Object value() {
    return value;
  }

  /** About how large the value is. */
  public long bytes() {
    return Math.max(encoding == null ? 0 : encoding.bytes(), state == null ? 0 : state.bytes());
  }

  public boolean isBroken() {
    if (!custom) {
      return differ(encoding, encodingNow());
    } else if (!differ(state, stateNow())) {
      return false;
    }
    Checksum now = encodingNow();
    // If two encodings in a row differ too, the codec's bytes prove nothing.
    return differ(encoding, now) && !differ(now, encodingNow());
  }

  private static boolean differ(@Nullable Checksum before, @Nullable Checksum after) {
    return before != null && after != null && before.hash() != after.hash();
  }

  /** Tells a codec that has consumed its value from one that has only filled a cache in it. */
  private static boolean isShorter(@Nullable Checksum second, @Nullable Checksum first) {
    return first != null && second != null && second.bytes() < first.bytes();
  }

  private @Nullable Checksum encodingNow() {
    return attempt(
        () -> {
          Checksum sum = new Checksum();
          codec.encode(value, sum);
          return sum;
        });
  }

  private @Nullable Checksum stateNow() {
    return attempt(() -> Fingerprint.of(value));
  }

  /** A value that stays on its rank need not be encodable. One that leaves fails when it does. */
  private static @Nullable Checksum attempt(Supplier<Checksum> checksum) {
    try {
      return checksum.get();
    } catch (RuntimeException | AssertionError | StackOverflowError e) {
      return null;
    }
  }
}
