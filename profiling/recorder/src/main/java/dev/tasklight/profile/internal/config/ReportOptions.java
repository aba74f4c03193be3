package dev.tasklight.profile.internal.config;

import java.util.List;

/** What {@code report(...)} asks for. An interval of 0 means only at exit. */
public record ReportOptions(String output, boolean json, long intervalNs, Layout layout) {
  /** Whether the ranks share one table. By default they do, if there are several. */
  public enum Ranks {
    DEFAULT,
    TOGETHER,
    APART
  }

  /** What Caliper's options say of the table. */
  public record Layout(
      boolean inclusive, boolean calls, boolean metadata, int maxPathWidth, Ranks ranks) {
    public static final Layout DEFAULT = layoutOf(List.of());
  }

  private static final int MIN_WIDTH = 4;
  private static final Option<String> OUTPUT = Option.output("stderr", "a file, or stdout");
  private static final Option<String> FORMAT =
      Option.choice("format", List.of("text", "json"), "a table, or JSON");
  private static final Option<Long> INTERVAL =
      Option.interval(
          "also write it this often, replacing the file; open regions count until then");
  private static final Option<Boolean> INCLUSIVE =
      new Option<>(
          "calc.inclusive",
          "",
          Item::flag,
          true,
          "true",
          "times per rank include nested regions, unlike Caliper's default");
  private static final Option<Boolean> CALLS =
      new Option<>("region.count", "", Item::flag, true, "true", "show the number of calls");
  private static final Option<Boolean> METADATA =
      Option.flag("print.metadata", "put rank 0's metadata above the table");
  private static final Option<Integer> WIDTH =
      new Option<>(
          "max_column_width",
          "N",
          item -> item.parse(ReportOptions::width),
          Integer.MAX_VALUE,
          "",
          "shorten longer names in the middle");
  private static final Option<Ranks> RANKS =
      new Option<>(
          "aggregate_across_ranks",
          "",
          item -> item.flag() ? Ranks.TOGETHER : Ranks.APART,
          Ranks.DEFAULT,
          "if there are several",
          "false gives a table for each rank");

  static final List<Option<?>> ALL =
      List.of(OUTPUT, FORMAT, INTERVAL, INCLUSIVE, CALLS, METADATA, WIDTH, RANKS);

  /** If {@code process} is not empty, it becomes part of the name of an output file. */
  static ReportOptions of(List<Item> items, String process) {
    boolean json = FORMAT.in(items).equals("json");
    for (Item item : items) {
      if (json && item.name().equals(RANKS.name()) && RANKS.in(items) == Ranks.APART) {
        throw item.mistake("the JSON always covers all ranks; use format=text");
      }
    }
    return new ReportOptions(
        Output.tagged(OUTPUT.in(items), process), json, INTERVAL.in(items), layoutOf(items));
  }

  private static Layout layoutOf(List<Item> items) {
    return new Layout(
        INCLUSIVE.in(items), CALLS.in(items), METADATA.in(items), WIDTH.in(items), RANKS.in(items));
  }

  private static int width(String text) {
    if (!text.matches("[0-9]{1,9}") || Integer.parseInt(text) < MIN_WIDTH) {
      throw new IllegalArgumentException("a width is a whole number of at least " + MIN_WIDTH);
    }
    return Integer.parseInt(text);
  }
}
