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
  CUSTOM;

  public static Mutability of(Codec<?> codec) {
    return codec instanceof ScalarCodec ? IMMUTABLE : of(codec, new HashSet<>());
  }

  private static Mutability of(Codec<?> codec, Set<Codec<?>> seen) {
    if (codec instanceof ScalarCodec) {
      return IMMUTABLE;
    } else if (codec instanceof ArrayCodec) {
      return FLAT;
    } else if (codec instanceof NullableCodec nullable) {
      return of(nullable.present(), seen);
    } else if (codec instanceof RecursiveCodec recursive) {
      return of(recursive.whole(), seen);
    } else if (codec instanceof ListCodec<?> list) {
      return ofContainer(of(list.element(), seen));
    } else if (codec instanceof ElementwiseArrayCodec array) {
      return ofContainer(of(array.element(), seen));
    } else if (codec instanceof RecordCodec record) {
      return seen.add(codec) ? ofAll(record.components, seen) : IMMUTABLE;
    } else if (codec instanceof SealedCodec sealed) {
      return seen.add(codec) ? ofAll(sealed.cases, seen) : IMMUTABLE;
    }
    return CUSTOM;
  }

  private static Mutability ofContainer(Mutability element) {
    return element == IMMUTABLE ? FLAT : element == CUSTOM ? CUSTOM : NESTED;
  }

  /** A derived codec never has a custom part. A type that was seen before adds nothing new. */
  private static Mutability ofAll(List<Codec<Object>> parts, Set<Codec<?>> seen) {
    return parts.stream().allMatch(part -> of(part, seen) == IMMUTABLE) ? IMMUTABLE : NESTED;
  }
}
