package dev.tasklight.analysis.internal.model;

import java.util.Map;

/** One task. */
public record TaskRef(
    String template, Map<String, Object> key, int rank, long beginNs, long durationNs) {

  /** Such as {@code gemm(m=3, n=1)}. */
  public String name() {
    return Wording.task(template, key);
  }

  /** Such as {@code gemm(m=3, n=1) on rank 2}. */
  public String describe() {
    return name() + " on rank " + rank;
  }
}
