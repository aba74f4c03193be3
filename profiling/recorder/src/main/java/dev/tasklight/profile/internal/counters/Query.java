package dev.tasklight.profile.internal.counters;

import dev.tasklight.profile.internal.config.Glob;
import java.util.List;

/** A parsed counter name or pattern. */
public sealed interface Query {
  int ANY_RANK = -1;
  int OWN_RANK = -2;

  String text();

  /** Counters by type and instance. {@code rank} may be one of the two constants. */
  record Plain(String text, int rank, Glob type, Glob instance) implements Query {}

  /** A statistic over the samples of each counter that {@code base} matches. */
  record Statistic(String text, String operation, Query base, long intervalMs) implements Query {}

  /** One value from all that its operands match, folded from the left. */
  record Arithmetic(String text, String operation, List<Query> operands) implements Query {}

  /**
   * Parses a name.
   *
   * @throws IllegalArgumentException naming it and its mistake
   */
  static Query parse(String text) {
    return QueryParser.parse(text.strip(), 0);
  }
}
