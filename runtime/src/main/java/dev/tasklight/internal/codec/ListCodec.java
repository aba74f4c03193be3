package dev.tasklight.internal.codec;

import dev.tasklight.Codec;
import dev.tasklight.Decoder;
import dev.tasklight.Encoder;
import java.util.ArrayList;
import java.util.List;

/** A codec of lists, which arrive as lists that may be changed. */
public record ListCodec<V>(Codec<V> element) implements Codec<List<V>> {
  @Override
  public void encode(List<V> list, Encoder out) {
    out.writeInt(list.size());
    for (V value : list) {
      long before = ValueEncoder.written(out);
      element.encode(value, out);
      Elements.end(out, before);
    }
  }

  @Override
  public List<V> decode(Decoder in) {
    List<V> list = new ArrayList<>();
    int count = ValueDecoder.readLength(in, 1);
    for (int i = 0; i < count; i++) {
      long before = ValueDecoder.unread(in);
      list.add(element.decode(in));
      Elements.end(in, before);
    }
    return list;
  }

  @Override
  public List<V> copy(List<V> list) {
    List<V> copy = new ArrayList<>(list.size());
    for (V value : list) {
      copy.add(element.copy(value));
    }
    return copy;
  }
}
