package dev.tasklight.analysis.internal.timeline;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The send or the receive of a work message.
 *
 * @param id the same at both ends, and unique in the export
 * @param paired whether the other end is in the export too
 */
public record MessageEnd(
    long id,
    boolean isSend,
    boolean paired,
    int from,
    int to,
    long sequence,
    long bytes,
    String edge) {
  public String name() {
    return isSend ? "send" : "receive";
  }

  public Map<String, Object> args() {
    Map<String, Object> args = new LinkedHashMap<>();
    args.put("edge", edge);
    args.put("from", from);
    args.put("to", to);
    args.put("bytes", bytes);
    return args;
  }
}
