package dev.tasklight.internal.codec;

import dev.tasklight.Codec;
import dev.tasklight.internal.codec.ClassLayout.Kind;
import dev.tasklight.internal.codec.ClassLayout.Member;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Visits the parts of values: the value itself and all that it refers to, except what is immutable.
 * It keeps its own stack, so a value may nest to any depth. A step is following one reference.
 */
public final class PartWalker {
  /** Copying so many elements of an array takes about as long as a step. */
  private static final int ELEMENTS_PER_STEP = 16;

  private final List<Object> unopened = new ArrayList<>();
  private long steps;
  private long lastStep = Long.MAX_VALUE;
  private long flatElements;

  /**
   * Shows each part to the visitor, which says whether to look inside it.
   *
   * @return false if some part was opaque or the steps ran out, which ends this walker's use
   */
  public boolean walk(Object value, Mutability mutability, Predicate<Object> visitor) {
    try {
      boolean complete = visit(value, mutability == Mutability.FLAT, visitor);
      while (complete && !unopened.isEmpty()) {
        complete = open(unopened.remove(unopened.size() - 1), visitor);
      }
      return complete;
    } catch (ConcurrentModificationException e) {
      return false; // A field that the codec leaves out has led to something that others use.
    }
  }

  /** Whether a ready-made codec's values have room for one part twice. Most records have not. */
  public static boolean mayRepeatParts(Codec<?> codec) {
    if (Mutability.of(codec) != Mutability.NESTED) {
      return false;
    }
    if (codec instanceof RecordCodec record) {
      List<Codec<Object>> mutable =
          record.components.stream()
              .filter(part -> Mutability.of(part) != Mutability.IMMUTABLE)
              .toList();
      return mutable.size() != 1 || mayRepeatParts(mutable.get(0));
    }
    return true;
  }

  /** Estimates the time that copying the values so far would take, in steps. */
  public long stepsToCopyWalked() {
    return steps + flatElements / ELEMENTS_PER_STEP;
  }

  /** Lets all further walks together take only so many steps. */
  public void limitSteps(long more) {
    lastStep = steps + more;
  }

  private boolean visit(@Nullable Object part, boolean flat, Predicate<Object> visitor) {
    if (++steps > lastStep) {
      return false;
    } else if (part == null) {
      return true;
    } else if (part instanceof Optional<?> optional) {
      return visit(optional.orElse(null), false, visitor);
    }
    Kind kind = ClassLayout.of(part).kind();
    if (kind == Kind.OPAQUE) {
      return part instanceof Buffer buffer
          && buffer.hasArray()
          && visit(buffer.array(), true, visitor);
    }
    boolean leaf = kind == Kind.LEAF || (kind == Kind.CONTAINER && flat);
    if (leaf) {
      flatElements += sizeOf(part);
    }
    boolean mutable = kind != Kind.IMMUTABLE && (!part.getClass().isArray() || sizeOf(part) > 0);
    if (mutable && visitor.test(part) && !leaf) {
      unopened.add(part);
    }
    return true;
  }

  private boolean open(Object part, Predicate<Object> visitor) {
    ClassLayout layout = ClassLayout.of(part);
    if (layout.kind() == Kind.FIELDS) {
      for (Member member : layout.members()) {
        if (!member.immutable() && !visit(member.in(part), member.flat(), visitor)) {
          return false;
        }
      }
      return true;
    } else if (part instanceof Map<?, ?> map) {
      return visitAll(map.keySet(), visitor) && visitAll(map.values(), visitor);
    }
    return visitAll(
        part instanceof Object[] array ? Arrays.asList(array) : (Collection<?>) part, visitor);
  }

  private boolean visitAll(Collection<?> elements, Predicate<Object> visitor) {
    for (Object element : elements) {
      if (!visit(element, false, visitor)) {
        return false;
      }
    }
    return true;
  }

  private static int sizeOf(Object part) {
    if (part instanceof Collection<?> collection) {
      return collection.size();
    } else if (part instanceof Map<?, ?> map) {
      return map.size();
    }
    return part.getClass().isArray() ? Array.getLength(part) : 0;
  }
}
