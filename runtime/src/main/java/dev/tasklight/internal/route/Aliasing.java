package dev.tasklight.internal.route;

import dev.tasklight.internal.codec.LocalCodec;
import dev.tasklight.internal.codec.Mutability;
import dev.tasklight.internal.codec.PartWalker;
import dev.tasklight.internal.match.GatherState;
import dev.tasklight.internal.task.Activation;
import dev.tasklight.internal.task.Inlet;
import dev.tasklight.internal.task.Ownership;
import dev.tasklight.trace.InputKind;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds which of a finished task's values may be given to a taker without a copy: those that share
 * no part with a read-only input or with another value that it sends to this rank.
 *
 * <p>A copy is always correct, so a value is copied whenever there is doubt: when a value hides its
 * parts, and when searching the other values would take longer than copying.
 */
final class Aliasing {
  /** Up to so many parts are found by a scan, which spares computing their identity hashes. */
  private static final int FEW = 8;

  /** The references that may always be followed, however cheap the copies would be. */
  private static final int FREE_STEPS = 64;

  private record Claim(Object part, SendGroup owner) {}

  private final PartWalker walker = new PartWalker();
  private final List<Claim> firstClaims = new ArrayList<>(2);
  private @Nullable IdentityHashMap<Object, SendGroup> laterClaims;

  private final TaskWorker worker;

  /** One long list among the claimed parts, whose own parts are not claimed one by one. */
  private @Nullable KnownList list;

  private @Nullable SendGroup listOwner;

  private Aliasing(TaskWorker worker) {
    this.worker = worker;
  }

  /** Whether a task's only send of an object can move it, as far as can be told with no search. */
  static boolean isPlainlyUnshared(Activation task, Activation send) {
    if (!task.template.readsMutables) {
      return !send.inlet.mayRepeatParts;
    }
    return isFlatArray(send.value0, send.inlet.mutability)
        && readsOnlyFlatArrays(task)
        && !isReadOnlyInput(task, send.carried());
  }

  /** Sets {@link SendGroup#movable} where a move is both wanted and safe. */
  static void markMovable(Activation task, List<SendGroup> groups, TaskWorker worker) {
    markIfUnshared(task, groups, worker);
    for (int i = 0; i < groups.size(); i++) {
      SendGroup group = groups.get(i);
      if (!group.movable && group.staysMutable() && group.mutability() == Mutability.LOCAL) {
        moveLocalParts(task, group, worker);
      }
    }
  }

  /**
   * A local part has no copy to fall back on, so doubt alone must not keep it from moving. The rest
   * of its value may be shared, and is copied.
   */
  private static void moveLocalParts(Activation task, SendGroup group, TaskWorker worker) {
    if (Ownership.wouldMove(group.local) && !isReadOnlyInput(task, group.value)) {
      Activation owner = group.local.get(group.local.size() - 1);
      owner.value0 = LocalCodec.copyAround(() -> Ownership.copy(owner, group.value, worker));
      group.movable = true;
    }
  }

  private static void markIfUnshared(Activation task, List<SendGroup> groups, TaskWorker worker) {
    SendGroup candidate = null;
    int staying = 0;
    boolean allFlatArrays = true;
    for (SendGroup group : groups) {
      if (group.staysMutable()) {
        staying++;
        allFlatArrays &= isFlatArray(group.value, group.mutability());
        group.movable = Ownership.wouldMove(group.local);
        candidate = group.movable ? group : candidate;
      }
    }
    if (candidate == null
        || (staying == 1
            && candidate.mutability() != Mutability.NESTED
            && !task.template.readsMutables)) {
      return;
    }
    if (allFlatArrays && readsOnlyFlatArrays(task)) {
      // The usual case in numerical programs: each value is its own only part.
      for (SendGroup group : groups) {
        group.movable = group.movable && !isReadOnlyInput(task, group.value);
      }
    } else if (!new Aliasing(worker).search(task, groups)) {
      groups.forEach(group -> group.movable = false);
    }
  }

  private static boolean isFlatArray(@Nullable Object value, Mutability mutability) {
    return mutability == Mutability.FLAT && value != null && value.getClass().isArray();
  }

  private static boolean readsOnlyFlatArrays(Activation task) {
    for (Inlet inlet : task.template.inlets) {
      if (inlet.isReadOnly()
          && inlet.isMutable()
          && !isFlatArray(task.value(inlet.index), inlet.mutability)) {
        return false;
      }
    }
    return true;
  }

  private static boolean isReadOnlyInput(Activation task, Object value) {
    for (Inlet inlet : task.template.inlets) {
      if (inlet.isReadOnly() && task.value(inlet.index) == value) {
        return true;
      }
    }
    return false;
  }

  /** Unmarks the groups that share a part. Returns false if it could not see every part. */
  private boolean search(Activation task, List<SendGroup> groups) {
    List<SendGroup> others = new ArrayList<>(0);
    for (SendGroup group : groups) {
      // A group can lose its mark only after it has been walked, so this mark is the original.
      if (group.movable) {
        if (!walker.walk(group.value, group.mutability(), part -> claim(part, group))) {
          return false;
        }
      } else if (group.staysMutable()) {
        others.add(group);
      }
    }
    walker.limitSteps(
        FREE_STEPS + walker.stepsToCopyWalked() + (list == null ? 0 : list.stepsToCopy()));
    for (SendGroup other : others) {
      if (!pinPartsOf(other.value, other.mutability())) {
        return false;
      }
    }
    for (Inlet inlet : task.template.inlets) {
      if (inlet.isReadOnly() && inlet.isMutable() && !pinInput(inlet, task.value(inlet.index))) {
        return false;
      }
    }
    return true;
  }

  /** Records a part of a value that is to move, and returns whether to look inside it. */
  private boolean claim(Object part, SendGroup group) {
    SendGroup owner = ownerOf(part);
    if (owner == null && firstClaims.size() < FEW) {
      firstClaims.add(new Claim(part, group));
    } else if (owner == null) {
      if (laterClaims == null) {
        laterClaims = new IdentityHashMap<>();
      }
      laterClaims.put(part, group);
    } else if (owner != group || group.mutability() == Mutability.NESTED) {
      // A ready-made codec turns a part that occurs twice into two, so a taker on this rank must
      // get two as well. What the program's own codec does with such a part is its own affair.
      owner.movable = false;
      group.movable = false;
    }
    return owner == null && !claimAsList(part, group);
  }

  /** Claims all the parts of a long list at once, if none is claimed already. */
  private boolean claimAsList(Object part, SendGroup group) {
    if (list != null || laterClaims != null || !KnownList.isWorthKnowing(part)) {
      return false;
    }
    KnownList known = worker.knownList();
    if (!known.learn((List<?>) part)
        || firstClaims.stream().anyMatch(claim -> known.has(claim.part()))) {
      return false;
    }
    list = known;
    listOwner = group;
    return true;
  }

  private boolean pinInput(Inlet inlet, @Nullable Object value) {
    if (value instanceof GatherState slots && inlet.kind == InputKind.GATHERS) {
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
          SendGroup owner = ownerOf(part);
          if (owner != null) {
            owner.movable = false;
          }
          return true;
        });
  }

  private @Nullable SendGroup ownerOf(Object part) {
    for (Claim claim : firstClaims) {
      if (claim.part() == part) {
        return claim.owner();
      }
    }
    if (list != null && list.has(part)) {
      return listOwner;
    }
    return laterClaims == null ? null : laterClaims.get(part);
  }
}
