package dev.tasklight.profile.internal.config;

import dev.tasklight.trace.internal.support.Spelling;
import dev.tasklight.trace.internal.support.UserText;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads HPX's counter names: {@code /object{locality#0/instance}/counter@parameters}. */
final class CounterQueryParser {
  private static final int MAX_CHARS = 4096;
  private static final int MAX_DEPTH = 8;
  private static final long DEFAULT_INTERVAL_MS = 1000;
  private static final Pattern INSTANCE =
      Pattern.compile(
          "locality#(\\*|[0-9]{1,7})(?:/(total|\\*|(?:worker-thread|peer)#(?:\\*|[0-9]{1,7})))?");

  private CounterQueryParser() {}

  static CounterQuery parse(String text, int depth) {
    if (text.length() > MAX_CHARS || depth > MAX_DEPTH) {
      throw new IllegalArgumentException(
          "a counter name has at most "
              + MAX_CHARS
              + " characters, and nests at most "
              + MAX_DEPTH
              + " deep");
    }
    if (!text.startsWith("/")) {
      throw mistake(text, "it must start with '/', as /tasks{locality#0/total}/ready does");
    }
    if (text.startsWith("/arithmetics/")) {
      return arithmetic(text, depth);
    }
    int open = text.indexOf('{');
    if (text.startsWith("/statistics{")) {
      return statistic(text, open, depth);
    }
    if (text.contains("@")) {
      throw mistake(text, "only /statistics and /arithmetics take parameters");
    }
    if (open < 0) {
      return new CounterQuery.Plain(
          text, CounterQuery.OWN_RANK, new Glob(text), new Glob(CounterQuery.TOTAL));
    }
    int close = closing(text, open);
    Matcher instance = INSTANCE.matcher(text.substring(open + 1, close));
    if (!instance.matches()
        || text.lastIndexOf('/', open) > 0
        || !text.startsWith("/", close + 1)) {
      throw mistake(
          text,
          "expected /object{locality#N/INSTANCE}/counter, where INSTANCE is total, worker-thread#N or peer#N, and N may be *");
    }
    return new CounterQuery.Plain(
        text,
        instance.group(1).equals("*") ? CounterQuery.ANY_RANK : Integer.parseInt(instance.group(1)),
        new Glob(text.substring(0, open) + text.substring(close + 1)),
        new Glob(Objects.requireNonNullElse(instance.group(2), CounterQuery.TOTAL)));
  }

  private static CounterQuery statistic(String text, int open, int depth) {
    int close = closing(text, open);
    String[] parts = text.substring(close + 1).replaceFirst("^/", "").split("@", 2);
    Spelling.require("statistic", parts[0], List.of("average", "min", "max", "median"));
    if (parts.length == 2 && !parts[1].matches("[1-9][0-9]{0,8}")) {
      throw mistake(text, "'@' must be followed by the milliseconds between samples");
    }
    String base = text.substring(open + 1, close);
    return new CounterQuery.Statistic(
        text,
        parts[0],
        parse(base.startsWith("/") ? base : "/" + base, depth + 1),
        parts.length == 2 ? Long.parseLong(parts[1]) : DEFAULT_INTERVAL_MS);
  }

  private static CounterQuery arithmetic(String text, int depth) {
    String[] parts = text.substring("/arithmetics/".length()).split("@", 2);
    Spelling.require("operation", parts[0], List.of("add", "subtract", "multiply", "divide"));
    if (parts.length < 2) {
      throw mistake(text, "it needs operands, as in /arithmetics/add@A,B");
    }
    List<CounterQuery> operands = new ArrayList<>();
    String list = parts[1] + ",";
    int from = 0;
    for (int at = 0; at < list.length(); at = list.charAt(at) == '{' ? closing(list, at) : at + 1) {
      if (list.charAt(at) == ',') {
        operands.add(parse(list.substring(from, at).strip(), depth + 1));
        from = at + 1;
      }
    }
    return new CounterQuery.Arithmetic(text, parts[0], operands);
  }

  private static int closing(String text, int open) {
    int depth = 0;
    for (int at = open; at < text.length(); at++) {
      depth += text.charAt(at) == '{' ? 1 : text.charAt(at) == '}' ? -1 : 0;
      if (depth == 0) {
        return at;
      }
    }
    throw mistake(text, "its '{' is never closed");
  }

  private static IllegalArgumentException mistake(String text, String cause) {
    return new IllegalArgumentException(UserText.quote(text) + " is not a counter name: " + cause);
  }
}
