package dev.tasklight.internal.flow;

import dev.tasklight.internal.codec.Mutability;
import dev.tasklight.internal.codec.PartWalker;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Remembers which datum each object was loaded for, without keeping the object alive. If two data
 * had the same one, an update of either would change both. Any thread may use it.
 */
final class LoadedObjects {
  /** A weak key that compares by identity, since the objects' contents change. */
  private static final class Identity extends WeakReference<Object> {
    private final int hash;

    Identity(Object object, ReferenceQueue<Object> queue) {
      super(object, queue);
      hash = System.identityHashCode(object);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      Object object = get();
      return this == other
          || (object != null && other instanceof Identity that && that.refersTo(object));
    }

    @Override
    public int hashCode() {
      return hash;
    }
  }

  private final Map<Reference<?>, DatumHandle<?>> loadedFor = new ConcurrentHashMap<>();
  private final ReferenceQueue<Object> collected = new ReferenceQueue<>();

  /** Refuses an object that can change, if another datum has it too. */
  void checkUnshared(Object loaded, DatumHandle<?> datum) {
    Mutability mutability = datum.family.mutability;
    if (mutability == Mutability.IMMUTABLE
        || (mutability == Mutability.LOCAL && !loaded.getClass().isArray())) {
      return;
    }
    for (Reference<?> gone = collected.poll(); gone != null; gone = collected.poll()) {
      loadedFor.remove(gone);
    }
    DatumHandle<?> other = loadedFor.putIfAbsent(new Identity(loaded, collected), datum);
    if (other != null && canChange(loaded, mutability)) {
      String what = loaded.getClass().isArray() ? "array" : loaded.getClass().getSimpleName();
      throw new IllegalStateException(
          ("the same " + what + " was loaded for " + other)
              + ("; return a new " + what + " for each datum"));
    }
  }

  /** A constant such as {@code List.of()} may start any number of data, whatever its codec. */
  private static boolean canChange(Object value, Mutability mutability) {
    List<Object> changing = new ArrayList<>();
    new PartWalker()
        .walk(
            value,
            mutability,
            part -> {
              if (!isFixed(part)) {
                changing.add(part);
              }
              return changing.isEmpty();
            });
    return !changing.isEmpty() || (value instanceof Cloneable && !value.getClass().isArray());
  }

  /** Of the JDK's common collections, just those that can change are {@link Cloneable}. */
  private static boolean isFixed(Object part) {
    return part instanceof Record
        || ((part instanceof Collection || part instanceof Map) && !(part instanceof Cloneable));
  }
}
