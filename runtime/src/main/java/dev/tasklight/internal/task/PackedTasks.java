package dev.tasklight.internal.task;

import dev.tasklight.internal.key.KeyType;
import dev.tasklight.profile.internal.record.Source;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Rows of one graph's tasks, which will not run for a long time. As objects, they and their boxed
 * numbers would be copied one by one at every collection; as a few arrays they cost it little.
 */
final class PackedTasks {
  /** A rank packs the tasks that pile up beyond this. Fewer seldom meet a collection. */
  static final int WORTHWHILE_PILE = 1 << 18;

  private static final int INPUTS = 2;

  // A row of references or of numbers starts with the values of the first two inputs.
  private static final int KEY = 2;
  private static final int REST = 3;
  private static final int REFERENCES = 4;

  private static final int BITS = 2;
  private static final int TEMPLATE_AND_FORMS = 3;
  private static final int NUMBERS = 4;

  // The form of a value, in a byte for each input.
  private static final int REFERENCE = 0;
  private static final int LONG = 1;
  private static final int INT = 2;
  private static final int DOUBLE = 3;

  private final LiveGraph graph;

  private final long[] numbers;

  /** Absent while profiling is off, when nothing asks where an input came from. */
  private final long @Nullable [] sources;

  /** Absent until a row needs one, since a collection pays for each reference, even a null. */
  private @Nullable Object @Nullable [] references;

  PackedTasks(LiveGraph graph, int rows) {
    this.graph = graph;
    numbers = new long[rows * NUMBERS];
    sources = graph.services.recorder().isEnabled() ? new long[rows * INPUTS] : null;
  }

  /** Fills an empty row with all of a task but its priority and its count of missing inputs. */
  void put(int row, Instance task) {
    long templateAndForms = (long) task.node.spec.index << Integer.SIZE;
    for (int input = 0; input < INPUTS; input++) {
      templateAndForms |= (long) putValue(row, input, task.value(input)) << (input * Byte.SIZE);
      if (sources != null) {
        sources[row * INPUTS + input] = task.source(input);
      }
    }
    numbers[row * NUMBERS + BITS] = task.bits;
    numbers[row * NUMBERS + TEMPLATE_AND_FORMS] = templateAndForms;
    putReference(row, KEY, task.node.keyType.isUnboxed() ? null : task.key);
    putReference(row, REST, task.rest);
  }

  /** Makes a new object of a row. */
  Instance get(int row) {
    int template = (int) (numbers[row * NUMBERS + TEMPLATE_AND_FORMS] >>> Integer.SIZE);
    Inlet inlet = graph.nodes().get(template).invoker;
    Instance task = new Instance(inlet, key(row), numbers[row * NUMBERS + BITS], Slot.INVOKE, null);
    copyInputs(row, task);
    return task;
  }

  /** Whether the row has the key of a task of the same template. */
  boolean matches(int row, Instance like) {
    return numbers[row * NUMBERS + BITS] == like.bits
        && like.node.keyType.equalGivenBits(key(row), like.key);
  }

  /** Empties a row into a new object. */
  Instance take(int row) {
    Instance task = get(row);
    clear(row);
    return task;
  }

  void copyInputs(int row, Instance into) {
    into.rest = (Instance.Rest) reference(row, REST);
    for (int input = 0; input < INPUTS; input++) {
      long source = sources != null ? sources[row * INPUTS + input] : Source.NONE;
      into.set(input, value(row, input), source);
    }
  }

  void clear(int row) {
    if (references != null) {
      Arrays.fill(references, row * REFERENCES, (row + 1) * REFERENCES, null);
    }
  }

  private Object key(int row) {
    return Objects.requireNonNullElse(reference(row, KEY), KeyType.UNBOXED);
  }

  private void putReference(int row, int column, @Nullable Object reference) {
    if (reference != null) {
      if (references == null) {
        references = new Object[numbers.length / NUMBERS * REFERENCES];
      }
      references[row * REFERENCES + column] = reference;
    }
  }

  private @Nullable Object reference(int row, int column) {
    return references != null ? references[row * REFERENCES + column] : null;
  }

  /** Returns the form in which it has stored the value. */
  private int putValue(int row, int input, @Nullable Object value) {
    int at = row * NUMBERS + input;
    if (value instanceof Long number) {
      numbers[at] = number;
      return LONG;
    } else if (value instanceof Integer number) {
      numbers[at] = number;
      return INT;
    } else if (value instanceof Double number) {
      numbers[at] = Double.doubleToRawLongBits(number);
      return DOUBLE;
    }
    putReference(row, input, value);
    return REFERENCE;
  }

  private @Nullable Object value(int row, int input) {
    long number = numbers[row * NUMBERS + input];
    return switch ((byte) (numbers[row * NUMBERS + TEMPLATE_AND_FORMS] >>> (input * Byte.SIZE))) {
      case LONG -> Long.valueOf(number);
      case INT -> Integer.valueOf((int) number);
      case DOUBLE -> Double.valueOf(Double.longBitsToDouble(number));
      default -> reference(row, input);
    };
  }
}
