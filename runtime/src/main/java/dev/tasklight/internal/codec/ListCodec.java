package dev.tasklight.internal.codec;

import dev.tasklight.Codec;
import dev.tasklight.Decoder;
import dev.tasklight.Encoder;
import java.util.ArrayList;
import java.util.List;

/**
 * A codec of lists, which arrive as lists that may be changed. An element that encodes to nothing
 * is given one byte, so that a short message cannot stand for a huge list.
 */
public record ListCodec<V>(Codec<V> element) implements Codec<List<V>> {
  @Override
  public void encode(List<V> list, Encoder out) {
    out.writeInt(list.size());
    for (V value : list) {
      long before = ValueEncoder.written(out);
      element.encode(value, out);
      if (ValueEncoder.written(out) == before) {
        out.writeBoolean(false);
      }
    }
  }

  @Override
  public List<V> decode(Decoder in) {
    List<V> list = new ArrayList<>();
    for (int left = ValueDecoder.readLength(in, 1); left > 0; left--) {
      long before = ValueDecoder.unread(in);
      list.add(element.decode(in));
      if (ValueDecoder.unread(in) == before) {
        in.readBoolean();
      }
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
