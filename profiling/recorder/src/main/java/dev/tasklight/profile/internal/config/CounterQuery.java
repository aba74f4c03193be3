package dev.tasklight.profile.internal.config;

import dev.tasklight.profile.CounterValue;
import java.util.List;

/** A parsed counter name or pattern. */
public sealed interface CounterQuery {
  int ANY_RANK = -1;
  int OWN_RANK = -2;

  /** The instance that stands for a whole rank. */
  String TOTAL = "total";

  /** The most samples that a median or a rolling average looks back on. */
  int MAX_WINDOW = 4096;

  String text();

  /** Refuses a pattern that names a rank which the job lacks. */
  void checkRanks(int ranks);

  /** Counters by type and instance. {@code rank} may be one of the two constants. */
  record Plain(String text, int rank, Glob type, Glob instance) implements CounterQuery {
    @Override
    public void checkRanks(int ranks) {
      if (rank >= ranks) {
        throw new IllegalArgumentException(
            text + " names rank " + rank + ", but the last is " + (ranks - 1));
      }
    }
  }

  /** A statistic over the samples of each counter that {@code base} matches. */
  record Statistic(String text, String operation, CounterQuery base, long intervalMs, int window)
      implements CounterQuery {
    @Override
    public void checkRanks(int ranks) {
      base.checkRanks(ranks);
    }
  }

  /** One value from all that its operands match, folded from the left. */
  record Arithmetic(String text, String operation, List<CounterQuery> operands)
      implements CounterQuery {
    @Override
    public void checkRanks(int ranks) {
      operands.forEach(operand -> operand.checkRanks(ranks));
    }

    /** Gives one value, or none if the operands match nothing. */
    public List<CounterValue> fold(List<CounterValue> values) {
      if (values.isEmpty()) {
        return List.of();
      }
      double result =
          values.stream().mapToDouble(CounterValue::value).reduce(this::apply).orElseThrow();
      if (operation.equals("mean")) {
        result /= values.size();
      }
      String unit =
          operation.equals("multiply") || operation.equals("divide") ? "" : values.get(0).unit();
      return List.of(new CounterValue(text, "", CounterValue.Kind.RAW, unit, result));
    }

    private double apply(double left, double right) {
      return switch (operation) {
        case "add", "mean" -> left + right;
        case "min" -> Math.min(left, right);
        case "max" -> Math.max(left, right);
        case "subtract" -> left - right;
        case "multiply" -> left * right;
        default -> left / right;
      };
    }
  }

  /**
   * Parses a name.
   *
   * @throws IllegalArgumentException naming it and its mistake
   */
  static CounterQuery parse(String text) {
    return CounterQueryParser.parse(text.strip(), 0);
  }
}
