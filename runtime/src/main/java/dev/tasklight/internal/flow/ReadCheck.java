package dev.tasklight.internal.flow;

import dev.tasklight.internal.codec.Mutability;
import dev.tasklight.internal.codec.Seal;
import dev.tasklight.internal.task.MutationSampler;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Checks that a task leaves the data that it only reads as they were. */
final class ReadCheck {
  private final MutationSampler sampler;
  private final Map<DatumHandle<?>, Seal> seals = new LinkedHashMap<>();
  private final long beginNs = System.nanoTime();
  private final long sealedNs;

  private ReadCheck(BodyStep task) {
    sampler = task.template.sampler;
    for (Access access : task.accesses) {
      if (isWatched(access)) {
        DataHandle<?, ?> family = access.datum.family;
        seals.put(access.datum, Seal.of(family.codec, family.mutability, access.before.value()));
      }
    }
    sealedNs = System.nanoTime();
  }

  /** Returns null unless the task reads something that can change, and is among the sample. */
  static @Nullable ReadCheck beginIfChosen(BodyStep task) {
    for (int i = 0; i < task.accesses.size(); i++) {
      if (isWatched(task.accesses.get(i))) {
        return task.template.sampler.picksNext() ? new ReadCheck(task) : null;
      }
    }
    return null;
  }

  void end() {
    long bodyNs = System.nanoTime() - sealedNs;
    long bytes = 0;
    for (Map.Entry<DatumHandle<?>, Seal> sealed : seals.entrySet()) {
      if (sealed.getValue().isBroken()) {
        throw new IllegalStateException(
            ("it changed " + sealed.getKey() + ", which it only reads (or another holder of the")
                + " same value did, meanwhile); declare it with updates, or change a copy");
      }
      bytes += sealed.getValue().bytes();
    }
    sampler.checked(bytes, System.nanoTime() - beginNs - bodyNs, bodyNs);
  }

  private static boolean isWatched(Access access) {
    return !access.updates && access.datum.family.mutability != Mutability.IMMUTABLE;
  }
}
