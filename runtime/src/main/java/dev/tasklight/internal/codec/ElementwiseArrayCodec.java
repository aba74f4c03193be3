package dev.tasklight.internal.codec;

import dev.tasklight.Codec;
import dev.tasklight.Decoder;
import dev.tasklight.Encoder;
import java.lang.reflect.Array;

/** A codec of arrays whose elements have no bulk form. */
record ElementwiseArrayCodec(Class<?> elementType, Codec<Object> element) implements Codec<Object> {
  private static final int FIRST_ROOM = 1024;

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
    // The room grows with what is read: nested arrays could each claim the rest of the message.
    int length = ValueDecoder.readLength(in, 1);
    int room = Math.min(length, FIRST_ROOM);
    Object array = Array.newInstance(elementType, room);
    for (int i = 0; i < length; i++) {
      if (i == room) {
        room = (int) Math.min(length, 4L * room);
        Object larger = Array.newInstance(elementType, room);
        System.arraycopy(array, 0, larger, 0, i);
        array = larger;
      }
      Array.set(array, i, element.decode(in));
    }
    return array;
  }

  @Override
  public Object copy(Object array) {
    int length = Array.getLength(array);
    Object copy = Array.newInstance(elementType, length);
    for (int i = 0; i < length; i++) {
      Array.set(copy, i, element.copy(Array.get(array, i)));
    }
    return copy;
  }
}
