package dev.tasklight.internal.model;

import dev.tasklight.internal.key.KeyType;
import java.util.Objects;
import java.util.function.LongToIntFunction;
import java.util.function.LongUnaryOperator;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A callback of the program's on a key of either kind; {@link KeyType} explains the bits.
 *
 * <p>It holds one of four kinds of function. An interface with an adapter for each would be
 * shorter, but would cost every send a second call that the JIT cannot inline.
 */
@SuppressWarnings("unchecked") // A template is only ever given keys of its own type.
public final class KeyFunction {
  private final @Nullable LongToIntFunction longToInt;
  private final @Nullable LongUnaryOperator longToLong;
  private final @Nullable ToIntFunction<Object> objectToInt;
  private final @Nullable ToLongFunction<Object> objectToLong;

  private KeyFunction(
      @Nullable LongToIntFunction longToInt,
      @Nullable LongUnaryOperator longToLong,
      @Nullable ToIntFunction<?> objectToInt,
      @Nullable ToLongFunction<?> objectToLong) {
    this.longToInt = longToInt;
    this.longToLong = longToLong;
    this.objectToInt = (ToIntFunction<Object>) objectToInt;
    this.objectToLong = (ToLongFunction<Object>) objectToLong;
  }

  public static KeyFunction longToInt(LongToIntFunction function) {
    return new KeyFunction(function, null, null, null);
  }

  public static KeyFunction longToLong(LongUnaryOperator function) {
    return new KeyFunction(null, function, null, null);
  }

  public static KeyFunction objectToInt(ToIntFunction<?> function) {
    return new KeyFunction(null, null, function, null);
  }

  public static KeyFunction objectToLong(ToLongFunction<?> function) {
    return new KeyFunction(null, null, null, function);
  }

  public long apply(Object key, long bits) {
    if (longToInt != null) {
      return longToInt.applyAsInt(bits);
    } else if (objectToInt != null) {
      return objectToInt.applyAsInt(key);
    } else if (longToLong != null) {
      return longToLong.applyAsLong(bits);
    }
    return Objects.requireNonNull(objectToLong).applyAsLong(key);
  }
}
