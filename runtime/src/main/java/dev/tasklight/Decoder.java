package dev.tasklight;

/** Where a {@link Codec} reads what its {@link Encoder} wrote. Reading past the end throws. */
public interface Decoder {
  boolean readBoolean();

  byte readByte();

  int readInt();

  long readLong();

  float readFloat();

  double readDouble();

  String readString();

  void readBytes(byte[] into, int offset, int count);

  void readInts(int[] into, int offset, int count);

  void readLongs(long[] into, int offset, int count);

  void readFloats(float[] into, int offset, int count);

  void readDoubles(double[] into, int offset, int count);
}
