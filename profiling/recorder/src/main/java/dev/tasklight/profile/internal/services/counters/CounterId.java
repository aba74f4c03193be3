package dev.tasklight.profile.internal.services.counters;

import dev.tasklight.trace.internal.format.FieldReader;
import dev.tasklight.trace.internal.format.FieldWriter;
import java.util.ArrayList;
import java.util.List;

/** A counter within one rank: its type, such as {@code /tasks/ready}, and its instance. */
record CounterId(String type, String instance) {

  static CounterId readFrom(FieldReader in) {
    return new CounterId(in.text(), in.text());
  }

  static List<CounterId> readList(FieldReader in) {
    List<CounterId> ids = new ArrayList<>();
    for (int left = in.count(); left > 0; left--) {
      ids.add(readFrom(in));
    }
    return ids;
  }

  void writeTo(FieldWriter out) {
    out.text(type).text(instance);
  }

  String nameOn(int rank) {
    int split = type.indexOf('/', 1);
    return type.substring(0, split)
        + "{locality#"
        + rank
        + "/"
        + instance
        + "}"
        + type.substring(split);
  }
}
