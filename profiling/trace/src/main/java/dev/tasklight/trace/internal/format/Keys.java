package dev.tasklight.trace.internal.format;

import dev.tasklight.trace.KeyField;
import dev.tasklight.trace.TracedTask;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads the key of a task, whose shape its template gives. */
public final class Keys {
  private Keys() {}

  /** Returns the key's length in bytes. */
  public static int skip(FieldReader in, KeyField.Type[] types) {
    int from = in.position();
    for (KeyField.Type type : types) {
      if (type == KeyField.Type.STRING) {
        in.skipText();
      } else {
        for (int left = type == KeyField.Type.INTEGERS ? in.id() >> 1 : 1; left > 0; left--) {
          in.unsigned();
        }
      }
    }
    if (in.position() - from > TracedTask.MAX_KEY_BYTES) {
      throw new MalformedException("a key is too long");
    }
    return in.position() - from;
  }

  public static Map<String, Object> decode(FieldReader in, List<KeyField> fields) {
    Map<String, Object> key = new LinkedHashMap<>();
    for (KeyField field : fields) {
      key.put(field.name(), component(in, field));
    }
    return key;
  }

  private static Object component(FieldReader in, KeyField field) {
    return switch (field.type()) {
      case INTEGER -> Long.valueOf(in.signed());
      case BOOLEAN -> Boolean.valueOf(in.signed() != 0);
      case CHAR -> String.valueOf((char) in.signed());
      case DOUBLE -> Double.valueOf(Double.longBitsToDouble(in.signed()));
      case ENUM -> constant(in.signed(), field.enumConstants());
      case STRING -> in.text();
      case INTEGERS -> integers(in);
    };
  }

  private static String constant(long index, List<String> names) {
    return index >= 0 && index < names.size() ? names.get((int) index) : Long.toString(index);
  }

  private static List<Object> integers(FieldReader in) {
    int head = in.id();
    List<Object> values = new ArrayList<>();
    for (int left = head >> 1; left > 0; left--) {
      values.add(in.signed());
    }
    if ((head & 1) != 0) {
      values.add(FieldReader.ELLIPSIS);
    }
    return values;
  }
}
