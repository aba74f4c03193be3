package dev.tasklight.internal.codec;

import dev.tasklight.Codec;
import dev.tasklight.Decoder;
import dev.tasklight.Encoder;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;

/** A codec of sets, which arrive as sets that may be changed, in the sender's order. */
public record SetCodec<V>(Codec<V> element) implements Codec<Set<V>> {
  private static final String WHAT = "elements of a set";

  public SetCodec {
    Objects.requireNonNull(element, "the codec is null");
  }

  @Override
  public void encode(Set<V> set, Encoder out) {
    if (out instanceof Checksum sum) {
      sum.writeInAnyOrder(set, element::encode);
      return;
    }
    out.writeInt(set.size());
    for (V value : set) {
      long before = ValueEncoder.written(out);
      element.encode(value, out);
      Elements.end(out, before);
    }
  }

  @Override
  public Set<V> decode(Decoder in) {
    Set<V> set = new LinkedHashSet<>();
    int count = ValueDecoder.readLength(in, 1);
    for (int i = 0; i < count; i++) {
      long before = ValueDecoder.unread(in);
      set.add(element.decode(in));
      Elements.end(in, before);
    }
    Elements.checkDistinct(count, set.size(), WHAT);
    return set;
  }

  @Override
  public Set<V> copy(Set<V> set) {
    Set<V> copy = new LinkedHashSet<>();
    set.forEach(value -> copy.add(element.copy(value)));
    Elements.checkDistinct(set.size(), copy.size(), WHAT);
    return copy;
  }
}
