package dev.tasklight.internal.model;

import dev.tasklight.internal.key.KeyType;

/** A callback of the program's on a key of either kind; {@link KeyType} explains the bits. */
@FunctionalInterface
public interface KeyFunction {
  long apply(Object key, long bits);
}
