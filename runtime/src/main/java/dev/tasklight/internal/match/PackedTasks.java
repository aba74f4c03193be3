package dev.tasklight.internal.match;

import dev.tasklight.internal.key.KeyType;
import dev.tasklight.internal.task.Activation;
import dev.tasklight.internal.task.Inlet;
import dev.tasklight.internal.task.Slot;
import dev.tasklight.internal.task.TemplateState;
import dev.tasklight.internal.task.Topology;
import dev.tasklight.profile.internal.record.Source;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Tasks of one graph, stored as rows of a few arrays. A graph can leave millions of tasks waiting
 * or queued, and the garbage collector would copy each of them and its boxed numbers at every
 * collection. Arrays of numbers cost it very little.
 */
final class PackedTasks {
  /** A rank packs tasks once it has so many. Fewer have usually run before the next collection. */
  static final int PACKING_THRESHOLD = 1 << 18;

  private static final int INPUTS = 2;

  // A row of references or of numbers starts with the values of the first two inputs.
  private static final int KEY = 2;
  private static final int EXTRAS = 3;
  private static final int REFERENCES = 4;

  private static final int BITS = 2;
  private static final int TEMPLATE_AND_FORMS = 3;
  private static final int NUMBERS = 4;

  // The form of a value, in a byte for each input.
  private static final int REFERENCE = 0;
  private static final int LONG = 1;
  private static final int INT = 2;
  private static final int DOUBLE = 3;

  private final List<TemplateState> templates;

  private final long[] numbers;

  /** Absent while profiling is off, when nothing asks where an input came from. */
  private final long @Nullable [] sources;

  /** Absent until a row needs one, since a collection pays for each reference, even a null. */
  private @Nullable Object @Nullable [] references;

  PackedTasks(Topology topology, int rows) {
    templates = topology.templates;
    numbers = new long[rows * NUMBERS];
    sources = topology.profiled ? new long[rows * INPUTS] : null;
  }

  /** Fills an empty row with all of a task but its priority and its count of missing inputs. */
  void put(int row, Activation task) {
    long templateAndForms = (long) task.template.index << Integer.SIZE;
    for (int input = 0; input < INPUTS; input++) {
      templateAndForms |= (long) putValue(row, input, task.value(input)) << (input * Byte.SIZE);
      if (sources != null) {
        sources[row * INPUTS + input] = task.source(input);
      }
    }
    numbers[row * NUMBERS + BITS] = task.bits;
    numbers[row * NUMBERS + TEMPLATE_AND_FORMS] = templateAndForms;
    putReference(row, KEY, task.template.keyType.isUnboxed() ? null : task.key);
    putReference(row, EXTRAS, task.extras);
  }

  TemplateState template(int row) {
    return templates.get((int) (numbers[row * NUMBERS + TEMPLATE_AND_FORMS] >>> Integer.SIZE));
  }

  /** Makes a new object of a row. */
  Activation get(int row) {
    Inlet inlet = template(row).invoker;
    Activation task =
        new Activation(inlet, key(row), numbers[row * NUMBERS + BITS], Slot.INVOKE, null);
    copyInputs(row, task);
    return task;
  }

  /** Whether the row has the key of a task of the same template. */
  boolean matches(int row, Activation like) {
    return numbers[row * NUMBERS + BITS] == like.bits
        && like.template.keyType.equalGivenBits(key(row), like.key);
  }

  /** Empties a row into a new object. */
  Activation take(int row) {
    Activation task = get(row);
    clear(row);
    return task;
  }

  void copyInputs(int row, Activation into) {
    into.extras = (Activation.Extras) reference(row, EXTRAS);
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
