package dev.tasklight.trace.internal.format;

import dev.tasklight.trace.Sources;
import dev.tasklight.trace.TracedCounter;
import dev.tasklight.trace.TracedTask;
import dev.tasklight.trace.TracedTemplate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The one task that a stream is in. Its arrays are reused, so decoding allocates nothing. */
final class TaskView implements TracedTask {
  private Definitions.Shape shape;
  private long id;
  private long priority;
  private long cause;
  private byte[] key = new byte[32];
  private int keyBytes;
  private long[] sources = new long[4];
  private int[] inputs = new int[4];
  private int sourceCount;
  private final List<TracedCounter> counters = new ArrayList<>();
  private long[] deltas = new long[2];
  long beginNs;
  boolean clipped;

  TaskView(Definitions.Shape shape) {
    this.shape = shape;
  }

  /** Becomes a new task, and reads its key. */
  void read(
      Definitions.Shape newShape, long newId, long newPriority, long newCause, FieldReader in) {
    if (shape != newShape) {
      shape = newShape;
    }
    id = newId;
    priority = newPriority;
    cause = newCause;
    clipped = false;
    sourceCount = 0;
    counters.clear();
    int from = in.position();
    keyBytes = Keys.skip(in, shape.key);
    if (keyBytes > key.length) {
      key = new byte[keyBytes];
    }
    in.copy(from, key, 0, keyBytes);
  }

  void readInputs(FieldReader in, long ownTasks) {
    long ordinal = SourceBits.ordinal(id);
    boolean[] gathers = shape.gathers;
    for (int input = 0; input < gathers.length; input++) {
      for (int left = gathers[input] ? in.count() : 1; left > 0; left--) {
        if (sourceCount == sources.length) {
          sources = Arrays.copyOf(sources, sourceCount * 2);
          inputs = Arrays.copyOf(inputs, sourceCount * 2);
        }
        sources[sourceCount] = in.source(ownTasks, ordinal);
        inputs[sourceCount++] = input;
      }
    }
  }

  void clip() {
    clipped = true;
    sourceCount = 0;
    cause = Sources.NONE;
  }

  void addDelta(TracedCounter counter, long delta) {
    if (counters.size() == deltas.length) {
      deltas = Arrays.copyOf(deltas, deltas.length * 2);
    }
    deltas[counters.size()] = delta;
    counters.add(counter);
  }

  @Override
  public long id() {
    return id;
  }

  @Override
  public TracedTemplate template() {
    return shape.template;
  }

  @Override
  public long priority() {
    return priority;
  }

  @Override
  public long beginNs() {
    return beginNs;
  }

  @Override
  public boolean isClipped() {
    return clipped;
  }

  @Override
  public long cause() {
    return cause;
  }

  @Override
  public int sourceCount() {
    return sourceCount;
  }

  @Override
  public long source(int index) {
    return sources[Objects.checkIndex(index, sourceCount)];
  }

  @Override
  public int inputOf(int index) {
    return inputs[Objects.checkIndex(index, sourceCount)];
  }

  @Override
  public Map<String, Object> key() {
    return shape.template.decodeKey(key, keyBytes);
  }

  @Override
  public int copyKey(byte[] into) {
    System.arraycopy(key, 0, into, 0, keyBytes);
    return keyBytes;
  }

  @Override
  public int counterCount() {
    return counters.size();
  }

  @Override
  public TracedCounter counter(int index) {
    return counters.get(index);
  }

  @Override
  public long counterDelta(int index) {
    return deltas[Objects.checkIndex(index, counters.size())];
  }
}
