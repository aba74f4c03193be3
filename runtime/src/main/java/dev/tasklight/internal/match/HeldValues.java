package dev.tasklight.internal.match;

import dev.tasklight.Codec;
import dev.tasklight.internal.codec.Footprint;
import dev.tasklight.internal.codec.Mutability;
import dev.tasklight.internal.codec.Parts;
import dev.tasklight.internal.codec.Parts.Part;
import dev.tasklight.internal.task.Activation;
import dev.tasklight.internal.task.Inlet;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Estimates the bytes that a pile of tasks holds, from a sample of them. An object that several
 * hold counts once, also if it is only a part of their values. Objects are scaled up in strata of
 * like size, since the few large ones can outweigh all others, and be shared where those are not.
 */
final class HeldValues {
  /** Weighing a part may walk all of it, so only a few of each stratum are weighed. */
  private static final int WEIGHED = 4;

  /** It takes no further task after so many parts, which fit the reserve of a full heap. */
  private static final int MOST_LOOKS = 8192;

  private static final int FEWEST_TASKS = 8;

  /** So many objects that exactly two samples hold are no coincidence. */
  private static final int FEWEST_PAIRS = 3;

  /** One object, or the numbers in one value. */
  private static final class Held {
    final int length;
    final int firstHolder;
    int lastHolder;
    int holders = 1;

    Held(int length, int holder) {
      this.length = length;
      firstHolder = holder;
      lastHolder = holder;
    }
  }

  /** What one input has of one codec, with lengths between two powers of two. */
  private static final class Stratum {
    final int input;
    final List<Held> members = new ArrayList<>();
    long weighedBytes;
    long weighedLength;

    Stratum(int input) {
      this.input = input;
    }
  }

  private final int samples;
  private int looks;
  private final List<Map<Codec<?>, @Nullable Stratum[]>> strataByInput = new ArrayList<>();
  private final List<Stratum> strata = new ArrayList<>();
  private final IdentityHashMap<Object, Held> parts = new IdentityHashMap<>();

  /** Only for the values that are not one part themselves, since the heap may be nearly full. */
  private final IdentityHashMap<Object, List<Held>> partsOfValues = new IdentityHashMap<>();

  HeldValues(Inlet[] inlets, List<Activation> tasks) {
    for (int input = 0; input < inlets.length; input++) {
      strataByInput.add(new IdentityHashMap<>());
    }
    int holder = 0;
    for (; holder < tasks.size() && (holder < FEWEST_TASKS || looks < MOST_LOOKS); holder++) {
      for (Inlet inlet : inlets) {
        try {
          add(inlet, tasks.get(holder).value(inlet.index), holder);
        } catch (RuntimeException itsTaskHasStartedToChangeIt) {
          // Then it is no longer in the backlog.
        }
      }
    }
    samples = holder;
  }

  /** An object that several inputs hold counts for one of them. */
  long[] bytesByInput(long tasks) {
    long[] bytes = new long[strataByInput.size()];
    for (Stratum stratum : strata) {
      bytes[stratum.input] +=
          Math.round(
              lengthOfAll(stratum, tasks)
                  * stratum.weighedBytes
                  / Math.max(1, stratum.weighedLength));
    }
    return bytes;
  }

  private void add(Inlet inlet, @Nullable Object value, int holder) {
    if (value instanceof GatherState slots) {
      for (int slot = 0; slot < slots.size(); slot++) {
        add(inlet, slots.peek(slot), holder);
      }
    } else if (value instanceof FoldState fold) {
      add(inlet, fold.peek(), holder);
    } else if (value instanceof SealedValue sealed) {
      add(inlet, sealed.seal().value(), holder);
    } else if (value != null && value != FoldState.EMPTY) {
      for (Held held : partsOf(inlet, value, holder)) {
        held.holders += held.lastHolder == holder ? 0 : 1;
        held.lastHolder = holder;
        looks++;
      }
    }
  }

  private List<Held> partsOf(Inlet inlet, Object value, int holder) {
    Held whole = parts.get(value);
    List<Held> all = whole != null ? List.of(whole) : partsOfValues.get(value);
    if (all != null) {
      return all;
    }
    if (inlet.mutability == Mutability.CUSTOM) {
      return List.of(held(inlet, new Part(inlet.codec, value), holder));
    }
    Parts split = new Parts(inlet.codec, value);
    all = new ArrayList<>(split.list().size() + 1);
    if (split.scalarBytes() > 0) {
      Held numbers = new Held((int) split.scalarBytes(), holder);
      Stratum stratum = file(inlet, null, numbers);
      stratum.weighedBytes = 1;
      stratum.weighedLength = 1;
      all.add(numbers);
    }
    for (Part part : split.list()) {
      all.add(held(inlet, part, holder));
    }
    if (split.list().isEmpty() && !all.isEmpty()) {
      parts.put(value, all.get(0));
    } else if (!parts.containsKey(value)) {
      partsOfValues.put(value, all);
    }
    return all;
  }

  private Held held(Inlet inlet, Part part, int holder) {
    Held held = parts.get(part.value());
    if (held == null) {
      held = new Held(part.length(), holder);
      parts.put(part.value(), held);
      Stratum stratum = file(inlet, part.codec(), held);
      if (stratum.members.size() <= WEIGHED) {
        stratum.weighedBytes +=
            inlet.mutability == Mutability.CUSTOM
                ? inlet.weigh(part.value())
                : Footprint.of(part.codec(), part.value());
        stratum.weighedLength += held.length;
      }
    }
    return held;
  }

  /** Adds it to its stratum, which it returns. Numbers have no codec. */
  private Stratum file(Inlet inlet, @Nullable Codec<?> codec, Held held) {
    @Nullable Stratum[] bySize = strataByInput.get(inlet.index).get(codec);
    if (bySize == null) {
      bySize = new Stratum[Integer.SIZE];
      strataByInput.get(inlet.index).put(codec, bySize);
    }
    int size = Integer.numberOfLeadingZeros(held.length);
    Stratum stratum = bySize[size];
    if (stratum == null) {
      stratum = new Stratum(inlet.index);
      bySize[size] = stratum;
      strata.add(stratum);
    }
    stratum.members.add(held);
    return stratum;
  }

  /** The summed length of the stratum's objects in all the tasks, sampled or not. */
  private double lengthOfAll(Stratum stratum, long tasks) {
    double seenLength = 0;
    double onceLength = 0;
    double once = 0;
    double pairs = 0;
    double holders = 0;
    int lastHolder = -1;
    for (Held held : stratum.members) {
      seenLength += held.length;
      pairs += held.holders == 2 ? 1 : 0;
      if (held.holders == 1) {
        once++;
        onceLength += held.length;
        holders += held.firstHolder == lastHolder ? 0 : 1;
        lastHolder = held.firstHolder;
      }
    }
    if (once == 0 || tasks <= samples) {
      return seenLength;
    }
    // The objects that were seen once and twice tell how many were not seen at all, by Chao's
    // estimator for a sample without replacement. With no pairs, it just scales up.
    double twice = pairs >= FEWEST_PAIRS ? pairs : 0;
    double unseenLength = onceLength * once / (2 * twice + once * samples / (tasks - samples));
    // A report takes the greatest of many estimates, and with it their luckiest draw of a rare
    // object. So two standard deviations of the draw are taken off.
    double luck = 2 * Math.sqrt((1 - holders / samples) * (1 - (double) samples / tasks) / holders);
    return seenLength + unseenLength * Math.max(0, 1 - luck);
  }
}
