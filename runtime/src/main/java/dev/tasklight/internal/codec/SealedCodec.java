package dev.tasklight.internal.codec;

import dev.tasklight.Codec;
import dev.tasklight.Decoder;
import dev.tasklight.Encoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * A value of a sealed interface as the number of its case, in order of name, and then that case.
 */
final class SealedCodec implements Codec<Object> {
  private final Class<?> type;
  final List<Class<?>> types;

  /** Filled after this codec exists, since a case may hold a value of the interface. */
  final List<Codec<Object>> cases = new ArrayList<>();

  SealedCodec(Class<?> type) {
    this.type = type;
    types =
        Arrays.stream(type.getPermittedSubclasses())
            .sorted(Comparator.comparing(Class::getName))
            .toList();
  }

  @Override
  public void encode(Object value, Encoder out) {
    int which = caseOf(value);
    out.writeInt(which);
    cases.get(which).encode(value, out);
  }

  @Override
  public Object decode(Decoder in) {
    return cases.get(ValueDecoder.checkChoice(in.readInt(), cases.size(), type)).decode(in);
  }

  @Override
  public Object copy(Object value) {
    return cases.get(caseOf(value)).copy(value);
  }

  int caseOf(Object value) {
    int which = 0;
    while (!types.get(which).isInstance(value)) {
      which++;
    }
    return which;
  }
}
