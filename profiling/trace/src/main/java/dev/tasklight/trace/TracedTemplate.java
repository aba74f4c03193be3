package dev.tasklight.trace;

import dev.tasklight.trace.internal.format.FieldReader;
import dev.tasklight.trace.internal.format.Keys;
import java.util.List;
import java.util.Map;

/**
 * A family of tasks that share their code and differ in their keys. Every rank defines the same
 * templates, and the trace lists each once, so its index suits an array of results.
 *
 * <pre>{@code
 * long[] tasks = new long[trace.templates().size()];
 * tasks[task.template().index()]++; // in taskBegin
 * }</pre>
 *
 * @param index its position in {@link Trace#templates}
 * @param excluded whether a filter left its tasks out
 */
public record TracedTemplate(
    int index,
    String graph,
    String name,
    String keyType,
    List<KeyField> key,
    List<InputDefinition> inputs,
    boolean sink,
    boolean excluded) {

  /**
   * Decodes what {@link TracedTask#copyKey} gave. Values are Long, Boolean, Double, String (also
   * for characters and enums) or a List of Long.
   */
  public Map<String, Object> decodeKey(byte[] encoded, int length) {
    return Keys.decode(new FieldReader(encoded, 0, length), key);
  }
}
