package dev.tasklight.profile.internal.control;

import dev.tasklight.profile.internal.record.Recorder;
import dev.tasklight.profile.internal.services.counters.CounterRegistry;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** What {@code top} shows of a rank. All but the first two are totals since its start. */
public record RankStatus(
    boolean recording,
    long workers,
    long uptimeNs,
    long tasks,
    long idleNs,
    long messagesSent,
    long bytesSent,
    long bytesReceived) {

  /** Reads a rank's line of the reply to {@code status}. */
  public static RankStatus parse(String line) {
    long[] n = Stream.of(line.split(" ", -1)).mapToLong(Long::parseLong).toArray();
    return new RankStatus(n[0] != 0, n[1], n[2], n[3], n[4], n[5], n[6], n[7]);
  }

  public static String lineOf(Recorder recorder, CounterRegistry counters) {
    counters.refresh();
    LongStream totals =
        Stream.of(
                CounterType.UPTIME,
                CounterType.EXECUTED,
                CounterType.IDLE_TIME,
                CounterType.MESSAGES_SENT,
                CounterType.BYTES_SENT,
                CounterType.BYTES_RECEIVED)
            .mapToLong(counters::total);
    return LongStream.concat(
            LongStream.of(recorder.isOn() ? 1 : 0, recorder.rank().workers()), totals)
        .mapToObj(Long::toString)
        .collect(Collectors.joining(" "));
  }
}
