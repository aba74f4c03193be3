package dev.tasklight.analysis.internal.model;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.tasklight.trace.MessageKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The work messages. Counts and bytes are of those whose send is in the window.
 *
 * @param matrix counts, by sending and then receiving rank
 * @param sizes how many there were of each size, by powers of two
 * @param latency from send to receive
 * @param hidden of the time that messages were on their way to a rank, the fraction that its
 *     workers spent computing
 * @param control the runtime's own traffic, by kind
 */
@SuppressWarnings("ArrayRecordComponent") // Millions of cells, which are only ever written out.
public record Messages(
    long sent,
    long received,
    long bytes,
    long[][] matrix,
    long[][] bytesMatrix,
    List<EdgeTraffic> edges,
    List<SizeClass> sizes,
    Distribution latency,
    double hidden,
    List<ControlTraffic> control) {

  /**
   * The messages of one edge of the graph or, where they have none, of one kind.
   *
   * @param consumer the label of the template that the edge leads to
   */
  public record EdgeTraffic(
      String edge,
      @JsonIgnore @Nullable String consumer,
      long count,
      long bytes,
      Distribution latency) {}

  /** The messages of at most this size, and over half of it. */
  public record SizeClass(long upToBytes, long count) {}

  /** The control messages of one kind. */
  public record ControlTraffic(MessageKind kind, long count, long bytes) {}
}
