package dev.tasklight.internal.codec;

import dev.tasklight.Codec;
import dev.tasklight.Decoder;
import dev.tasklight.Encoder;
import java.lang.reflect.Array;
import java.util.function.IntFunction;

/** A codec of arrays whose elements have no bulk form. */
record ElementwiseArrayCodec(Class<?> elementType, Codec<Object> element) implements Codec<Object> {
  @Override
  public void encode(Object array, Encoder out) {
    int length = Array.getLength(array);
    out.writeInt(length);
    for (int i = 0; i < length; i++) {
      element.encode(Array.get(array, i), out);
    }
  }

  @Override
  public Object decode(Decoder in) {
    return fill(ValueDecoder.readLength(in, 1), i -> element.decode(in));
  }

  @Override
  public Object copy(Object array) {
    return fill(Array.getLength(array), i -> element.copy(Array.get(array, i)));
  }

  private Object fill(int length, IntFunction<Object> elementAt) {
    Object array = Array.newInstance(elementType, length);
    for (int i = 0; i < length; i++) {
      Array.set(array, i, elementAt.apply(i));
    }
    return array;
  }
}
