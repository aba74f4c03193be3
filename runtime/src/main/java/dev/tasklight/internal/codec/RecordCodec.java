package dev.tasklight.internal.codec;

import dev.tasklight.Codec;
import dev.tasklight.Decoder;
import dev.tasklight.Encoder;
import java.util.ArrayList;
import java.util.List;

/** A record as its components, in order. */
final class RecordCodec implements Codec<Object> {
  final RecordAccess access;

  /** Filled after this codec exists, since a component may be of the record's own type. */
  final List<Codec<Object>> components = new ArrayList<>();

  RecordCodec(Class<?> type) {
    access = new RecordAccess(type);
  }

  @Override
  public void encode(Object record, Encoder out) {
    for (int i = 0; i < access.size(); i++) {
      components.get(i).encode(access.get(record, i), out);
    }
  }

  @Override
  public Object decode(Decoder in) {
    Object[] values = new Object[access.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = components.get(i).decode(in);
    }
    return access.make(values);
  }

  @Override
  public Object copy(Object record) {
    Object[] values = new Object[access.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = components.get(i).copy(access.get(record, i));
    }
    return access.make(values);
  }
}
