package dev.tasklight.internal.codec;

import dev.tasklight.Codec;
import dev.tasklight.Decoder;
import dev.tasklight.Encoder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/** A codec of maps, which arrive as maps that may be changed, in the sender's order. */
public record MapCodec<K, V>(Codec<K> key, Codec<V> value) implements Codec<Map<K, V>> {
  private static final String WHAT = "keys of a map";

  public MapCodec {
    Objects.requireNonNull(key, "the codec of the keys is null");
    Objects.requireNonNull(value, "the codec of the values is null");
  }

  @Override
  public void encode(Map<K, V> map, Encoder out) {
    if (out instanceof Checksum sum) {
      sum.writeInAnyOrder(
          map.entrySet(),
          (entry, to) -> {
            key.encode(entry.getKey(), to);
            value.encode(entry.getValue(), to);
          });
      return;
    }
    out.writeInt(map.size());
    for (Map.Entry<K, V> entry : map.entrySet()) {
      long before = ValueEncoder.written(out);
      key.encode(entry.getKey(), out);
      value.encode(entry.getValue(), out);
      Elements.end(out, before);
    }
  }

  @Override
  public Map<K, V> decode(Decoder in) {
    Map<K, V> map = new LinkedHashMap<>();
    int count = ValueDecoder.readLength(in, 1);
    for (int i = 0; i < count; i++) {
      long before = ValueDecoder.unread(in);
      map.put(key.decode(in), value.decode(in));
      Elements.end(in, before);
    }
    Elements.checkDistinct(count, map.size(), WHAT);
    return map;
  }

  @Override
  public Map<K, V> copy(Map<K, V> map) {
    Map<K, V> copy = new LinkedHashMap<>();
    map.forEach((k, v) -> copy.put(key.copy(k), value.copy(v)));
    Elements.checkDistinct(map.size(), copy.size(), WHAT);
    return copy;
  }
}
