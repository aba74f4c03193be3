package dev.tasklight.analysis.internal.view;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.tasklight.analysis.internal.model.Wording;
import dev.tasklight.trace.TracedTemplate;

/** A task's key. It is decoded only to be shown or searched, which few tasks of a large run are. */
final class Key {
  private static final int LONGEST_TEXT = 300;

  private final TracedTemplate template;
  private final byte[] encoded;

  Key(TracedTemplate template, byte[] encoded) {
    this.template = template;
    this.encoded = encoded;
  }

  byte[] encoded() {
    return encoded;
  }

  /** Such as {@code m=3, k=1}. */
  @JsonValue
  String text() {
    return Wording.shortened(
        Wording.pairs(template.decodeKey(encoded, encoded.length)), LONGEST_TEXT);
  }
}
