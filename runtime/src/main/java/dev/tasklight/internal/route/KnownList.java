package dev.tasklight.internal.route;

import dev.tasklight.internal.codec.Mutability;
import dev.tasklight.internal.codec.PartWalker;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/**
 * The parts of the last long list that a worker searched, none of which occurs twice. A list that
 * is passed down a chain mostly keeps its elements. Comparing those is far quicker than searching
 * them again, and only what was appended has to be searched.
 *
 * <p>Only arrays of numbers, and records of those, are remembered: such an element always has the
 * same parts.
 */
final class KnownList {
  private static final int LEAST_ELEMENTS = 32;

  private final List<Object> elements = new ArrayList<>();
  private Set<Object> parts = newSet();
  private boolean unfit;
  private long stepsToCopy;

  static boolean isWorthKnowing(Object part) {
    return part.getClass() == ArrayList.class && ((List<?>) part).size() >= LEAST_ELEMENTS;
  }

  /** Becomes this list. Returns false if a part occurs twice, or an element's parts can change. */
  boolean learn(List<?> list) {
    if (unfit || !isStartOf(list)) {
      elements.clear();
      parts = newSet();
      stepsToCopy = 0;
      unfit = false;
    }

    PartWalker walker = new PartWalker();

    for (int i = elements.size(); i < list.size() && !unfit; i++) {
      Object element = list.get(i);
      // A list of immutable elements is quick to search as it is.
      if (element == null
          || !walker.walk(element, Mutability.NESTED, this::add)
          || parts.isEmpty()) {
        unfit = true;
      }
      elements.add(element);
    }
    stepsToCopy += walker.stepsToCopyWalked();
    return !unfit;
  }

  boolean has(Object part) {
    return parts.contains(part);
  }

  /** See {@link PartWalker#stepsToCopyWalked}. */
  long stepsToCopy() {
    return stepsToCopy;
  }

  private boolean isStartOf(List<?> list) {
    int count = elements.size();
    if (count > list.size()) {
      return false;
    }
    for (int i = 0; i < count; i++) {
      if (list.get(i) != elements.get(i)) {
        return false;
      }
    }
    return true;
  }

  private boolean add(Object part) {
    Class<?> type = part.getClass();
    boolean fixed = type.isArray() ? type.componentType().isPrimitive() : part instanceof Record;
    unfit |= !fixed || !parts.add(part);
    return !unfit;
  }

  private static Set<Object> newSet() {
    return Collections.newSetFromMap(new IdentityHashMap<>());
  }
}
