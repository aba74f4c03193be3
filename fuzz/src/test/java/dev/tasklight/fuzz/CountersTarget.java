package dev.tasklight.fuzz;

import dev.tasklight.profile.internal.config.CounterQuery;
import dev.tasklight.profile.internal.control.CounterType;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** The names and patterns of counters. */
final class CountersTarget implements FuzzTarget {
  @Override
  public List<byte[]> seeds() {
    return FuzzTarget.utf8(
        "/tasks{locality#0/worker-thread#*}/count/G[A-Z]?M*",
        "/statistics{/data{locality#*/peer#1}/queued}/median@500",
        "/arithmetics/divide@/user/flops, /statistics{runtime/uptime}/max");
  }

  @Override
  public boolean accepts(byte[] input) {
    String text = new String(input, StandardCharsets.UTF_8);
    CounterType.matching(text);
    CounterQuery query;
    try {
      query = CounterQuery.parse(text);
    } catch (IllegalArgumentException e) {
      FuzzTarget.check(
          e.getClass() == IllegalArgumentException.class, "a refusal is the parser's own");
      return FuzzTarget.refusal(e);
    }
    FuzzTarget.check(
        CounterQuery.parse(query.text()).equals(query), "a printed name can be typed again");
    return true;
  }
}
