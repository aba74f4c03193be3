package dev.tasklight.trace;

import java.util.List;

/**
 * One component of a template's key. A trace stores keys as their components, so it can be read
 * without the program's classes. For {@code record Tile(int row, int column)} there are two fields,
 * {@code row} and {@code column}, and those of nested records are named {@code outer.inner}.
 *
 * <pre>{@code
 * List<String> columns = template.key().stream().map(KeyField::name).toList();
 * }</pre>
 */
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
