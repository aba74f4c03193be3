package dev.tasklight.internal.codec;

import dev.tasklight.Codec;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What a codec reveals about how its values can change, from the least to the most. */
public enum Mutability {
  /** Not at all: scalars, and records of those. */
  IMMUTABLE,
  /** Only the value itself: an array or a list of immutable elements. */
  FLAT,
  /** The value has parts that can change, and ready-made codecs for all of them. */
  NESTED,
  /** The value or a part of it has a codec of the program's own, so anything is possible. */
  CUSTOM,
  /** The value or a part of it can be neither encoded nor copied. */
  LOCAL;

  /** Whether no part has a codec of the program's own. A LOCAL value may have such parts too. */
  public boolean isReadyMade() {
    return this != CUSTOM && this != LOCAL;
  }

  public static Mutability of(Codec<?> codec) {
    return codec instanceof ScalarCodec ? IMMUTABLE : of(codec, new HashSet<>());
  }

  private static Mutability of(Codec<?> codec, Set<Codec<?>> seen) {
    if (codec instanceof ScalarCodec) {
      return IMMUTABLE;
    } else if (codec instanceof ArrayCodec || isBitSet(codec)) {
      return FLAT;
    } else if (codec instanceof NullableCodec nullable) {
      return of(nullable.present(), seen);
    } else if (codec instanceof RecursiveCodec recursive) {
      return of(recursive.whole(), seen);
    } else if (codec instanceof RecordCodec record) {
      return seen.add(codec) ? ofAll(record.components, seen) : IMMUTABLE;
    } else if (codec instanceof SealedCodec sealed) {
      return seen.add(codec) ? ofAll(sealed.cases, seen) : IMMUTABLE;
    }
    return ofOther(codec, seen);
  }

  private static Mutability ofOther(Codec<?> codec, Set<Codec<?>> seen) {
    if (codec instanceof ListCodec<?> list) {
      return ofContainer(of(list.element(), seen));
    } else if (codec instanceof SetCodec<?> set) {
      return ofContainer(of(set.element(), seen));
    } else if (codec instanceof MapCodec<?, ?> map) {
      return ofContainer(ofAll(List.of(map.key(), map.value()), seen));
    } else if (codec instanceof OptionalCodec<?> optional) {
      return ofAll(List.of(optional.present()), seen);
    } else if (codec instanceof AdaptedCodec<?, ?> adapted) {
      return most(CUSTOM, of(adapted.wire(), seen));
    } else if (codec instanceof ElementwiseArrayCodec array) {
      return ofContainer(of(array.element(), seen));
    }
    return codec instanceof LocalCodec ? LOCAL : CUSTOM;
  }

  private static boolean isBitSet(Codec<?> codec) {
    return codec instanceof AdaptedCodec && codec.equals(JdkCodecs.BIT_SET);
  }

  private static Mutability ofContainer(Mutability element) {
    return element == IMMUTABLE ? FLAT : most(NESTED, element);
  }

  /** For something that cannot change itself. A type that was seen before adds nothing new. */
  private static Mutability ofAll(List<? extends Codec<?>> parts, Set<Codec<?>> seen) {
    Mutability all = IMMUTABLE;
    for (Codec<?> part : parts) {
      all = most(all, of(part, seen));
    }
    return all == IMMUTABLE ? IMMUTABLE : most(NESTED, all);
  }

  private static Mutability most(Mutability a, Mutability b) {
    return a.compareTo(b) >= 0 ? a : b;
  }
}
