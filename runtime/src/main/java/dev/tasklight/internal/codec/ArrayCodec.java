package dev.tasklight.internal.codec;

import dev.tasklight.Codec;
import dev.tasklight.Decoder;
import dev.tasklight.Encoder;
import java.lang.reflect.Array;
import java.util.Optional;

/** Codecs of primitive arrays, which move in bulk. */
public enum ArrayCodec implements Codec<Object> {
  OF_BYTE(byte.class, Byte.BYTES),
  OF_INT(int.class, Integer.BYTES),
  OF_LONG(long.class, Long.BYTES),
  OF_FLOAT(float.class, Float.BYTES),
  OF_DOUBLE(double.class, Double.BYTES);

  private final Class<?> element;
  final int elementBytes;

  ArrayCodec(Class<?> element, int elementBytes) {
    this.element = element;
    this.elementBytes = elementBytes;
  }

  /** Returns the codec of the array type, if it moves in bulk. */
  @SuppressWarnings("unchecked")
  public static <A> Optional<Codec<A>> of(Class<A> arrayType) {
    for (ArrayCodec codec : values()) {
      if (codec.element == arrayType.componentType()) {
        return Optional.of((Codec<A>) codec);
      }
    }
    return Optional.empty();
  }

  @Override
  public void encode(Object array, Encoder out) {
    int length = Array.getLength(array);
    out.writeInt(length);
    switch (this) {
      case OF_BYTE -> out.writeBytes((byte[]) array, 0, length);
      case OF_INT -> out.writeInts((int[]) array, 0, length);
      case OF_LONG -> out.writeLongs((long[]) array, 0, length);
      case OF_FLOAT -> out.writeFloats((float[]) array, 0, length);
      case OF_DOUBLE -> out.writeDoubles((double[]) array, 0, length);
    }
  }

  @Override
  public Object decode(Decoder in) {
    int length = ValueDecoder.readLength(in, elementBytes);
    Object array = ValueDecoder.newArray(in, element, length, elementBytes);
    switch (this) {
      case OF_BYTE -> in.readBytes((byte[]) array, 0, length);
      case OF_INT -> in.readInts((int[]) array, 0, length);
      case OF_LONG -> in.readLongs((long[]) array, 0, length);
      case OF_FLOAT -> in.readFloats((float[]) array, 0, length);
      case OF_DOUBLE -> in.readDoubles((double[]) array, 0, length);
    }
    return array;
  }

  @Override
  public Object copy(Object array) {
    return switch (this) {
      case OF_BYTE -> ((byte[]) array).clone();
      case OF_INT -> ((int[]) array).clone();
      case OF_LONG -> ((long[]) array).clone();
      case OF_FLOAT -> ((float[]) array).clone();
      case OF_DOUBLE -> ((double[]) array).clone();
    };
  }
}
