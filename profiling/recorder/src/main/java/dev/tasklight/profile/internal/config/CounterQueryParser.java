package dev.tasklight.profile.internal.config;

import dev.tasklight.trace.internal.support.Spelling;
import dev.tasklight.trace.internal.support.UserText;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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
          "locality#(\\*|[0-9]{1,7})(?:/pool#(?:default|\\*))?"
              + "(?:/(total|\\*|(?:worker-thread|peer)#(?:\\*|[0-9]{1,7})))?");

  private static final int DEFAULT_WINDOW = 10;
  private static final List<String> STATISTICS =
      List.of("average", "min", "max", "median", "stddev", "rolling_average");
  private static final List<String> OPERATIONS =
      List.of("add", "subtract", "multiply", "divide", "mean", "min", "max");
  private static final String READY = "/tasks/ready, which also counts the tasks that are running";

  /** HPX's counters that we do not measure, each with our nearest. */
  private static final Map<String, String> NEAREST =
      Map.of(
          "/threads/count/instantaneous/pending",
          READY,
          "/threadqueue/length",
          READY,
          "/threads/time/average-overhead",
          "/threads/time/idle; `tasklight report` on a trace gives the time between tasks");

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
          text, CounterQuery.OWN_RANK, type(text), new Glob(CounterQuery.TOTAL));
    }
    int close = closing(text, open);
    Matcher instance = INSTANCE.matcher(text.substring(open + 1, close));
    if (!instance.matches()
        || text.lastIndexOf('/', open) > 0
        || !text.startsWith("/", close + 1)) {
      throw mistake(
          text,
          "expected /object{locality#N/INSTANCE}/counter, where INSTANCE is total, worker-thread#N or peer#N, and N may be *; the only pool is pool#default");
    }
    return new CounterQuery.Plain(
        text,
        instance.group(1).equals("*") ? CounterQuery.ANY_RANK : Integer.parseInt(instance.group(1)),
        type(text.substring(0, open) + text.substring(close + 1)),
        new Glob(Objects.requireNonNullElse(instance.group(2), CounterQuery.TOTAL)));
  }

  private static Glob type(String pattern) {
    String nearest = NEAREST.get(pattern);
    if (nearest != null) {
      throw new IllegalArgumentException(
          "Tasklight lacks HPX's " + pattern + "; the nearest is " + nearest);
    }
    return Glob.checked(pattern);
  }

  private static CounterQuery statistic(String text, int open, int depth) {
    int close = closing(text, open);
    String[] parts = text.substring(close + 1).replaceFirst("^/", "").split("@", 2);
    Spelling.require("statistic", parts[0], STATISTICS);
    boolean rolling = parts[0].equals("rolling_average");
    String given = parts.length == 2 ? parts[1] : Long.toString(DEFAULT_INTERVAL_MS);
    // HPX's last parameter says whether each sample resets the counter. Ours never do.
    if (!given.matches("[1-9][0-9]{0,8}" + (rolling ? "(,[1-9][0-9]{0,8}(,0)?)?" : "(,0)?"))) {
      throw mistake(
          text,
          "'@' must be followed by the milliseconds between samples"
              + (rolling ? ", and may go on with ',WINDOW'" : "")
              + "; sampling cannot reset the counter");
    }
    String[] numbers = given.split(",", -1);
    int window = CounterQuery.MAX_WINDOW;
    if (rolling) {
      window = numbers.length > 1 ? Integer.parseInt(numbers[1]) : DEFAULT_WINDOW;
    }
    if (window > CounterQuery.MAX_WINDOW) {
      throw mistake(text, "a window has at most " + CounterQuery.MAX_WINDOW + " samples");
    }
    String base = text.substring(open + 1, close);
    return new CounterQuery.Statistic(
        text,
        parts[0],
        parse(base.startsWith("/") ? base : "/" + base, depth + 1),
        Long.parseLong(numbers[0]),
        window);
  }

  private static CounterQuery arithmetic(String text, int depth) {
    String[] parts = text.substring("/arithmetics/".length()).split("@", 2);
    Spelling.require("operation", parts[0], OPERATIONS);
    if (parts.length < 2) {
      throw mistake(text, "it needs operands, as in /arithmetics/add@A,B");
    }
    List<CounterQuery> operands = new ArrayList<>();
    String list = parts[1] + ",";
    int from = 0;
    for (int at = 0; at < list.length(); at = list.charAt(at) == '{' ? closing(list, at) : at + 1) {
      // A comma before a digit is between the parameters of a statistic.
      if (list.charAt(at) == ','
          && !(at + 1 < list.length() && Character.isDigit(list.charAt(at + 1)))) {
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
