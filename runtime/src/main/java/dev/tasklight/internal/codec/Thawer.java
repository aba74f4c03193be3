package dev.tasklight.internal.codec;

import dev.tasklight.Codec;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Lets the new owner of a value change its lists, sets and maps, as it could if the value had come
 * from another rank. Collections such as those of {@code List.of} are replaced by ordinary ones
 * with the same elements. Nothing else is copied.
 */
public final class Thawer {
  /** Deeper levels of a recursive type are left as they are, so that the stack cannot overflow. */
  private static final int MOST_RECURSIONS = 100;

  private final Codec<?> whole;

  /** The codecs whose values are or hold collections. No other part is looked at. */
  private final Set<Codec<?>> holders = newSet();

  private Thawer(Codec<?> whole) {
    this.whole = whole;
    for (Codec<?> codec : reachedFrom(whole)) {
      if (reachedFrom(codec).stream().anyMatch(Thawer::isCollection)) {
        holders.add(codec);
      }
    }
  }

  /** Returns null if the codec's values hold no collection. */
  public static @Nullable Thawer of(Codec<?> codec) {
    if (partsOf(codec).isEmpty()) {
      return null;
    }
    Thawer thawer = new Thawer(codec);
    return thawer.holders.isEmpty() ? null : thawer;
  }

  /** The caller must own the value, since parts of it are replaced in place. */
  public Object thaw(Object value) {
    return thaw(whole, value, 0);
  }

  @SuppressWarnings({"unchecked", "NullAway"}) // A part that is null is returned as it is.
  private Object thaw(Codec<?> codec, @Nullable Object value, int depth) {
    if (value == null || depth == MOST_RECURSIONS || !holders.contains(codec)) {
      return value;
    } else if (codec instanceof ListCodec<?> list) {
      return thawList(list.element(), (List<Object>) value, depth);
    } else if (codec instanceof MapCodec<?, ?> map) {
      return thawMap(map.value(), (Map<Object, Object>) value, depth);
    } else if (codec instanceof SetCodec) {
      return thawSet((Set<?>) value);
    } else if (codec instanceof RecordCodec record) {
      return thawRecord(record, value, depth);
    } else if (codec instanceof SealedCodec sealed) {
      return thaw(sealed.cases.get(sealed.caseOf(value)), value, depth);
    }
    return thawWrapper(codec, value, depth);
  }

  private Object thawWrapper(Codec<?> codec, Object value, int depth) {
    Codec<?> inner = partsOf(codec).get(0);
    if (codec instanceof OptionalCodec) {
      Object present = ((Optional<?>) value).orElse(null);
      Object thawed = thaw(inner, present, depth);
      return thawed == present ? value : Optional.of(thawed);
    } else if (codec instanceof ElementwiseArrayCodec) {
      Object[] array = (Object[]) value;
      for (int i = 0; i < array.length; i++) {
        array[i] = thaw(inner, array[i], depth);
      }
      return array;
    }
    return thaw(inner, value, codec instanceof RecursiveCodec ? depth + 1 : depth);
  }

  private Object thawList(Codec<?> element, List<Object> list, int depth) {
    List<Object> own = isOrdinary(list) ? list : new ArrayList<>(list);
    if (holders.contains(element)) {
      own.replaceAll(each -> thaw(element, each, depth));
    }
    return own;
  }

  /** A set that tells equal elements apart, say by identity, is kept if a copy would lose some. */
  private static Object thawSet(Set<?> set) {
    Set<?> own = isOrdinary(set) ? set : new LinkedHashSet<>(set);
    return own.size() == set.size() ? own : set;
  }

  private Object thawMap(Codec<?> ofValues, Map<Object, Object> map, int depth) {
    Map<Object, Object> own = isOrdinary(map) ? map : new LinkedHashMap<>(map);
    if (own.size() != map.size()) {
      return map; // As in thawSet.
    }
    if (holders.contains(ofValues)) {
      own.replaceAll((key, each) -> thaw(ofValues, each, depth));
    }
    return own;
  }

  private Object thawRecord(RecordCodec codec, Object record, int depth) {
    Object[] components = new Object[codec.access.size()];
    boolean replaced = false;
    for (int i = 0; i < components.length; i++) {
      Object component = codec.access.get(record, i);
      components[i] = thaw(codec.components.get(i), component, depth);
      replaced |= components[i] != component;
    }
    return replaced ? codec.access.make(components) : record;
  }

  /**
   * Whether it is one of the JDK's general-purpose collections, such as an {@code ArrayList}, or
   * extends one. The JDK's fixed collections and views have classes that are not public. Any other
   * class might be fixed too, and there is no way to ask.
   */
  private static boolean isOrdinary(Object collection) {
    Class<?> type = collection.getClass();
    while (type.getClassLoader() != null) {
      type = type.getSuperclass();
    }
    int modifiers = type.getModifiers();
    return type != Object.class && Modifier.isPublic(modifiers) && !Modifier.isAbstract(modifiers);
  }

  private static boolean isCollection(Codec<?> codec) {
    return codec instanceof ListCodec || codec instanceof SetCodec || codec instanceof MapCodec;
  }

  private static Set<Codec<?>> reachedFrom(Codec<?> codec) {
    Set<Codec<?>> reached = newSet();
    for (Queue<Codec<?>> open = new ArrayDeque<>(List.of(codec)); !open.isEmpty(); ) {
      Codec<?> next = open.remove();
      if (reached.add(next)) {
        open.addAll(partsOf(next));
      }
    }
    return reached;
  }

  private static List<? extends Codec<?>> partsOf(Codec<?> codec) {
    if (codec instanceof RecordCodec record) {
      return record.components;
    } else if (codec instanceof SealedCodec sealed) {
      return sealed.cases;
    } else if (codec instanceof ListCodec<?> list) {
      return List.of(list.element());
    } else if (codec instanceof SetCodec<?> set) {
      return List.of(set.element());
    } else if (codec instanceof MapCodec<?, ?> map) {
      return List.of(map.value());
    } else if (codec instanceof OptionalCodec<?> optional) {
      return List.of(optional.present());
    } else if (codec instanceof ElementwiseArrayCodec array) {
      return List.of(array.element());
    } else if (codec instanceof NullableCodec nullable) {
      return List.of(nullable.present());
    }
    return codec instanceof RecursiveCodec recursive ? List.of(recursive.whole()) : List.of();
  }

  private static Set<Codec<?>> newSet() {
    return Collections.newSetFromMap(new IdentityHashMap<>());
  }
}
