package dev.tasklight.analysis.internal.model;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;

/** How every report, message and export spells tasks, ranks and constants. */
public final class Wording {
  /** By length and then by name, so that worker 2 precedes worker 10. */
  public static final Comparator<String> NUMBERED_NAMES =
      Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder());

  private Wording() {}

  /** Such as {@code gemm(m=3, n=1)}. */
  public static String task(String template, Map<String, Object> key) {
    return template + "(" + shortened(pairs(key), 80) + ")";
  }

  /** Such as {@code m=3, n=1}. */
  public static String pairs(Map<String, ?> values) {
    StringJoiner all = new StringJoiner(", ");
    values.forEach((name, value) -> all.add(name + "=" + value));
    return all.toString();
  }

  /** What output calls a constant: {@code flow_wait} for {@code FLOW_WAIT}. */
  public static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  /** A class as source code spells it: {@code int[]} for the JVM's {@code [I}. */
  public static String type(String className) {
    int dimensions = className.lastIndexOf('[') + 1;
    if (dimensions == 0) {
      return className;
    }
    String element = className.substring(dimensions);
    String name =
        switch (element) {
          case "Z" -> "boolean";
          case "B" -> "byte";
          case "C" -> "char";
          case "S" -> "short";
          case "I" -> "int";
          case "J" -> "long";
          case "F" -> "float";
          case "D" -> "double";
          default -> element.replaceAll("^L|;$", "");
        };
    return name + "[]".repeat(dimensions);
  }

  /** Such as {@code App.parse:12}. A line of 0 is not known, and is left out. */
  public static String place(String method, int line) {
    return line == 0 ? method : method + ":" + line;
  }

  public static String shortened(String text, int most) {
    if (text.codePointCount(0, text.length()) <= most) {
      return text;
    }
    return text.substring(0, text.offsetByCodePoints(0, most - 3)) + "...";
  }

  /** Such as {@code rank 3} or {@code ranks 0-2, 5}. The numbers must ascend. */
  public static String ranks(List<Integer> ranks) {
    StringJoiner runs = new StringJoiner(", ", ranks.size() == 1 ? "rank " : "ranks ", "");
    int first = 0;
    for (int i = 0; i < ranks.size(); i++) {
      if (i + 1 == ranks.size() || ranks.get(i + 1) != ranks.get(i) + 1) {
        runs.add(first == i ? ranks.get(i).toString() : ranks.get(first) + "-" + ranks.get(i));
        first = i + 1;
      }
    }
    return runs.toString();
  }
}
