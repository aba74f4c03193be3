package dev.tasklight.internal.codec;

import dev.tasklight.Codec;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A value, split into the objects that other values may hold too. It opens records and short
 * containers, and so takes little time however large the value is.
 */
public final class Parts {
  /** An array of numbers, a string, or anything else that was not opened. */
  public record Part(Codec<?> codec, Object value) {
    /** Quick to find, and about in proportion to the bytes of parts with one codec. At least 1. */
    public int length() {
      return Math.max(1, lengthOf(value));
    }
  }

  private static final int MOST_OPENED = 32;

  private final List<Part> parts = new ArrayList<>(1);
  private long scalarBytes;
  private int room = MOST_OPENED;

  public Parts(Codec<?> codec, Object value) {
    add(codec, value);
  }

  public List<Part> list() {
    return parts;
  }

  /** The bytes of the numbers that lie in no part. */
  public long scalarBytes() {
    return scalarBytes;
  }

  private void add(Codec<?> codec, @Nullable Object value) {
    if (value == null) {
      return;
    }
    if (codec instanceof ScalarCodec && !(value instanceof String)) {
      scalarBytes += Footprint.of(codec, value);
    } else if (codec instanceof NullableCodec nullable) {
      add(nullable.present(), value);
    } else if (codec instanceof RecursiveCodec recursive) {
      add(recursive.whole(), value);
    } else if (codec instanceof SealedCodec sealed) {
      add(sealed.cases.get(sealed.caseOf(value)), value);
    } else if (codec instanceof OptionalCodec<?> optional) {
      add(optional.present(), ((Optional<?>) value).orElse(null));
    } else if (!open(codec, value)) {
      parts.add(new Part(codec, value));
    }
  }

  private boolean open(Codec<?> codec, Object value) {
    if (codec instanceof RecordCodec record && takeRoom(record.access.size())) {
      for (int i = 0; i < record.access.size(); i++) {
        add(record.components.get(i), record.access.get(value, i));
      }
    } else if (codec instanceof ElementwiseArrayCodec array && takeRoom(lengthOf(value))) {
      for (int i = 0; i < lengthOf(value); i++) {
        add(array.element(), Array.get(value, i));
      }
    } else if (codec instanceof ListCodec<?> list && takeRoom(lengthOf(value))) {
      addAll(list.element(), (Collection<?>) value);
    } else if (codec instanceof SetCodec<?> set && takeRoom(lengthOf(value))) {
      addAll(set.element(), (Collection<?>) value);
    } else if (codec instanceof MapCodec<?, ?> map && takeRoom(2L * lengthOf(value))) {
      for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
        add(map.key(), entry.getKey());
        add(map.value(), entry.getValue());
      }
    } else {
      return false;
    }
    return true;
  }

  private void addAll(Codec<?> codec, Collection<?> elements) {
    for (Object element : elements) {
      add(codec, element);
    }
  }

  private boolean takeRoom(long components) {
    if (components > room) {
      return false;
    }
    room -= (int) components;
    return true;
  }

  private static int lengthOf(Object value) {
    if (value instanceof Collection<?> collection) {
      return collection.size();
    } else if (value instanceof Map<?, ?> map) {
      return map.size();
    } else if (value instanceof String text) {
      return text.length();
    }
    return value.getClass().isArray() ? Array.getLength(value) : 1;
  }
}
