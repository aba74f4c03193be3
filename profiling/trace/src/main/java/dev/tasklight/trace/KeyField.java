package dev.tasklight.trace;

import java.util.List;

/** One component of a key. Those of nested records are named {@code outer.inner}. */
public record KeyField(String name, Type type, List<String> enumConstants) {
  /** How a component is stored. */
  public enum Type {
    INTEGER,
    BOOLEAN,
    CHAR,
    DOUBLE,
    ENUM,
    STRING,
    INTEGERS
  }
}
