package dev.tasklight.profile.internal.control;

import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * What {@code top} shows of a rank. From its uptime to its bytes, they are totals since its start.
 */
public record RankStatus(
    boolean recording,
    long workers,
    long uptimeNs,
    long tasks,
    long idleNs,
    long messagesSent,
    long bytesSent,
    long bytesReceived,
    long readyTasks,
    long waitingTasks,
    long heapBytes) {

  /** Reads a rank's line of the reply to {@code status}. */
  public static RankStatus parse(String line) {
    long[] n = Stream.of(line.split(" ", -1)).mapToLong(Long::parseLong).toArray();
    return new RankStatus(n[0] != 0, n[1], n[2], n[3], n[4], n[5], n[6], n[7], n[8], n[9], n[10]);
  }

  /** The inverse of {@link #parse}. */
  public String line() {
    return LongStream.of(
            recording ? 1 : 0,
            workers,
            uptimeNs,
            tasks,
            idleNs,
            messagesSent,
            bytesSent,
            bytesReceived,
            readyTasks,
            waitingTasks,
            heapBytes)
        .mapToObj(Long::toString)
        .collect(Collectors.joining(" "));
  }
}
