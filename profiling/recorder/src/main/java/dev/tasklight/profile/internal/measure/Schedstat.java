package dev.tasklight.profile.internal.measure;

/** Reads a line of Linux's {@code schedstat} for a thread, without allocating. */
final class Schedstat {
  private Schedstat() {}

  static long cpuNs(byte[] line, int length) {
    return field(0, line, length);
  }

  /** How long the thread has waited for a core. */
  static long waitedNs(byte[] line, int length) {
    return field(1, line, length);
  }

  private static long field(int wanted, byte[] line, int length) {
    long number = 0;
    for (int at = 0, field = 0; at < length && field <= wanted; at++) {
      if (line[at] == ' ') {
        field++;
      } else if (field == wanted) {
        number = 10 * number + line[at] - '0';
      }
    }
    return number;
  }
}
