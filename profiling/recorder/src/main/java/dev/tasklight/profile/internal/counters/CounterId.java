package dev.tasklight.profile.internal.counters;

import dev.tasklight.trace.internal.format.FieldReader;
import dev.tasklight.trace.internal.format.FieldWriter;

/** A counter within one rank: its type, such as {@code /tasks/ready}, and its instance. */
record CounterId(String type, String instance) {
  static final String TOTAL = "total";

  static CounterId readFrom(FieldReader in) {
    return new CounterId(in.text(), in.text());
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
