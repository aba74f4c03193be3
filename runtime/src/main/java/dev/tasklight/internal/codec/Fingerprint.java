package dev.tasklight.internal.codec;

import dev.tasklight.Codec;
import dev.tasklight.internal.codec.ClassLayout.Kind;
import java.lang.reflect.Array;
import java.net.URL;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A checksum of an object's state in memory, taken without its codec. */
final class Fingerprint {
  private final Checksum sum = new Checksum();
  private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Queue<Object> unread = new ArrayDeque<>();

  private Fingerprint() {}

  static Checksum of(Object value) {
    Fingerprint print = new Fingerprint();
    print.add(value);
    while (!print.unread.isEmpty()) {
      print.read(print.unread.remove());
    }
    return print.sum;
  }

  private void add(@Nullable Object value) {
    sum.writeBoolean(value == null);
    if (value instanceof String text) {
      sum.writeString(text);
    } else if (value instanceof URL url) {
      sum.writeString(url.toString()); // Its hash code would look up the host.
    } else if (value instanceof Long number) {
      sum.writeLong(number);
    } else if (value instanceof Double number) {
      sum.writeDouble(number);
    } else if (value != null && ClassLayout.of(value).kind() == Kind.IMMUTABLE) {
      sum.writeInt(value.hashCode());
    } else if (value != null && seen.add(value)) {
      unread.add(value);
    }
  }

  private void read(Object value) {
    ClassLayout layout = ClassLayout.of(value);
    layout.members().forEach(member -> add(member.in(value)));
    if (value.getClass().isArray()) {
      readArray(value);
    } else if (layout.kind() != Kind.FIELDS) {
      readThroughMethods(value);
    }
  }

  private void readArray(Object array) {
    Optional<? extends Codec<?>> bulk = ArrayCodec.of(array.getClass());
    bulk.ifPresent(codec -> Derivation.erase(codec).encode(array, sum));
    for (int i = 0; bulk.isEmpty() && i < Array.getLength(array); i++) {
      add(Array.get(array, i));
    }
  }

  /** For the JDK's classes, whose fields are closed. */
  private void readThroughMethods(Object value) {
    if (value instanceof Collection<?> elements) {
      elements.forEach(this::add);
    } else if (value instanceof Map<?, ?> map) {
      map.keySet().forEach(this::add);
      map.values().forEach(this::add);
    } else if (value instanceof Optional<?> optional) {
      add(optional.orElse(null));
    } else if (value instanceof CharSequence
        || value.getClass().getPackageName().equals("java.util.concurrent.atomic")) {
      sum.writeString(value.toString()); // Their hash codes ignore their contents.
    } else {
      sum.writeInt(value.hashCode());
    }
  }
}
