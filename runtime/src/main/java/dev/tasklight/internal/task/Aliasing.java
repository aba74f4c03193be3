package dev.tasklight.internal.task;

import dev.tasklight.internal.codec.Mutability;
import dev.tasklight.internal.codec.PartWalker;
import dev.tasklight.trace.InputKind;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds which of a finished task's values may be given to a taker without a copy: those that share
 * no part with a read-only input or with another value that it sends to this rank.
 *
 * <p>A copy is always right, so it is the answer to every doubt: when a value hides its parts, and
 * when searching the other values would take longer than copying.
 */
final class Aliasing {
  /** Up to so many parts are found by a scan, which spares computing their identity hashes. */
  private static final int FEW = 8;

  /** The references that may always be followed, however cheap the copies would be. */
  private static final int FREE_STEPS = 64;

  private record Claim(Object part, Parcel owner) {}

  private final PartWalker walker = new PartWalker();
  private final List<Claim> firstClaims = new ArrayList<>(2);
  private @Nullable IdentityHashMap<Object, Parcel> laterClaims;

  private Aliasing() {}

  /** Sets {@link Parcel#movable} where a move is both wanted and safe. */
  static void markMovable(Instance task, List<Parcel> parcels) {
    Parcel candidate = null;
    int staying = 0;
    boolean allFlatArrays = true;
    for (Parcel parcel : parcels) {
      if (parcel.staysMutable()) {
        staying++;
        allFlatArrays &= isFlatArray(parcel.value, parcel.mutability());
        parcel.movable = Ownership.wouldMove(parcel.local);
        candidate = parcel.movable ? parcel : candidate;
      }
    }
    if (candidate == null
        || (staying == 1 && candidate.mutability() != Mutability.NESTED && !readsObjects(task))) {
      return;
    }
    if (allFlatArrays && readsOnlyFlatArrays(task)) {
      // The usual case in numerical programs: each value is its own only part.
      for (Parcel parcel : parcels) {
        parcel.movable = parcel.movable && !isReadOnlyInput(task, parcel.value);
      }
    } else if (!new Aliasing().search(task, parcels)) {
      parcels.forEach(parcel -> parcel.movable = false);
    }
  }

  private static boolean isFlatArray(@Nullable Object value, Mutability mutability) {
    return mutability == Mutability.FLAT && value != null && value.getClass().isArray();
  }

  private static boolean readsOnlyFlatArrays(Instance task) {
    for (Inlet inlet : task.node.inlets) {
      if (inlet.isReadOnly()
          && inlet.isMutable()
          && !isFlatArray(task.value(inlet.index), inlet.mutability)) {
        return false;
      }
    }
    return true;
  }

  private static boolean isReadOnlyInput(Instance task, Object value) {
    for (Inlet inlet : task.node.inlets) {
      if (inlet.isReadOnly() && task.value(inlet.index) == value) {
        return true;
      }
    }
    return false;
  }

  private static boolean readsObjects(Instance task) {
    for (Inlet inlet : task.node.inlets) {
      // The list of a gathering input is read-only even if its elements are immutable.
      if ((inlet.isReadOnly() && inlet.isMutable()) || inlet.kind == InputKind.GATHERS) {
        return true;
      }
    }
    return false;
  }

  /** Unmarks the parcels that share a part. Returns false if it could not see every part. */
  private boolean search(Instance task, List<Parcel> parcels) {
    List<Parcel> others = new ArrayList<>(0);
    for (Parcel parcel : parcels) {
      // Only a parcel that has been walked can have lost its mark, so this one's is as it was set.
      if (parcel.movable) {
        if (!walker.walk(parcel.value, parcel.mutability(), part -> claim(part, parcel))) {
          return false;
        }
      } else if (parcel.staysMutable()) {
        others.add(parcel);
      }
    }
    walker.limitSteps(FREE_STEPS + walker.stepsToCopyWalked());
    for (Parcel other : others) {
      if (!pinPartsOf(other.value, other.mutability())) {
        return false;
      }
    }
    for (Inlet inlet : task.node.inlets) {
      if (inlet.isReadOnly() && inlet.isMutable() && !pinInput(inlet, task.value(inlet.index))) {
        return false;
      }
    }
    return true;
  }

  /** Records a part of a value that is to move, and returns whether the part is new. */
  private boolean claim(Object part, Parcel parcel) {
    Parcel owner = ownerOf(part);
    if (owner == null && firstClaims.size() < FEW) {
      firstClaims.add(new Claim(part, parcel));
    } else if (owner == null) {
      if (laterClaims == null) {
        laterClaims = new IdentityHashMap<>();
      }
      laterClaims.put(part, parcel);
    } else if (owner != parcel || parcel.mutability() == Mutability.NESTED) {
      // A ready-made codec turns a part that occurs twice into two, so a taker on this rank must
      // get two as well. What the program's own codec does with such a part is its own affair.
      owner.movable = false;
      parcel.movable = false;
    }
    return owner == null;
  }

  private boolean pinInput(Inlet inlet, @Nullable Object value) {
    if (value instanceof Gathering slots && inlet.kind == InputKind.GATHERS) {
      return slots.stream().allMatch(element -> pinPartsOf(element, inlet.mutability));
    }
    return value == null || pinPartsOf(value, inlet.mutability);
  }

  /** Keeps whatever shares a part with this value from moving. */
  private boolean pinPartsOf(Object value, Mutability mutability) {
    return walker.walk(
        value,
        mutability,
        part -> {
          Parcel owner = ownerOf(part);
          if (owner != null) {
            owner.movable = false;
          }
          return true;
        });
  }

  private @Nullable Parcel ownerOf(Object part) {
    for (Claim claim : firstClaims) {
      if (claim.part() == part) {
        return claim.owner();
      }
    }
    return laterClaims == null ? null : laterClaims.get(part);
  }
}
