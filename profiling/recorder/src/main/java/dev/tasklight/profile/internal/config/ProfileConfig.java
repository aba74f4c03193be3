package dev.tasklight.profile.internal.config;

import dev.tasklight.profile.internal.record.RegionName;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The parsed profile string. */
public final class ProfileConfig {
  private static final List<String> ITEMS =
      List.of(
          "trace",
          "report",
          "counters",
          "metadata",
          "include",
          "exclude",
          "filter",
          "level",
          "off",
          "help",
          "event-trace",
          "runtime-report");
  private static final List<String> FILTER_ITEMS = List.of("include", "exclude", "filter");
  private static final Map<String, List<String>> OPTIONS =
      Map.of(
          "trace",
          TraceOptions.NAMES,
          "report",
          ReportOptions.NAMES,
          "counters",
          CounterOptions.NAMES);
  private static final String HELP =
      """
      A profile is a list of items, such as trace(dir=out,paused),report,exclude=tiny*
      Put quotes round a value that has commas or parentheses.

        trace                write a trace; the default
          dir=PATH           where; %j is the job's id (tasklight-PROGRAM-TIME)
          spool=PATH         where the rings live (dir, unless it is on a network)
          merge=exit|later   when the ranks' files become one
          detail             add inputs, broadcasts, encoding, decoding and copies
          paused             wait for Profiler.on() or `tasklight ctl DIR on`
          after=TIME         start to record after, say, 90s
          for=TIME           stop after recording this long
          max-size=SIZE      for the whole job, say 2GB (a twentieth of the free space)
          keep=first|last    which part to keep at that size
        report               print a tree of times at exit
          output=PATH        or stdout (stderr)
          format=text|json
          interval=TIME      also write it this often
        counters             print counters at exit; `tasklight counters` lists them
          print=PATTERN      repeatable (all, on every rank)
          interval=TIME      also print them this often
          reset              print what was added since the last time
          output=PATH        or stderr, or none (stdout)
          format=text|csv
        metadata(KEY=VALUE,...)
        include=GLOB, exclude=GLOB, filter=SCOREP_FILE
                             choose regions and templates; the last match wins
        level=0|1|2|3        leave out regions of higher levels (3)
        off, help
      """;

  public static final ProfileConfig OFF = off();

  public final String text;
  public final NameFilter filter = new NameFilter();
  public final List<Item> filterItems = new ArrayList<>();
  public final Map<String, String> metadata = new LinkedHashMap<>();
  public int level = RegionName.MAX_LEVEL;
  private @Nullable TraceOptions trace;
  private @Nullable ReportOptions report;
  private @Nullable CounterOptions counters;
  private boolean off;
  private boolean help;

  private ProfileConfig(String text) {
    this.text = text;
  }

  /**
   * Parses a profile string. One that names no output, such as the empty one, means {@code trace}.
   *
   * @throws ProfileException with the position of the mistake, and the nearest valid word
   */
  public static ProfileConfig parse(String text) {
    ProfileConfig config = new ProfileConfig(text.strip());
    Map<String, List<Item>> outputs = new HashMap<>();
    List<Item> loose = new ArrayList<>();
    for (Item item : ItemParser.parse(text)) {
      if (OPTIONS.values().stream().anyMatch(names -> names.contains(item.name()))) {
        loose.add(item);
      } else {
        config.read(item, outputs);
      }
    }
    if (outputs.isEmpty()) {
      outputs.put("trace", new ArrayList<>());
    }
    loose.forEach(option -> giveToOutputs(option, outputs));
    outputs.forEach(config::setOutput);
    config.off |= config.help;
    return config;
  }

  public boolean isOff() {
    return off;
  }

  /** The text to print, if {@code help} was asked for. */
  public Optional<String> help() {
    return help ? Optional.of(HELP) : Optional.empty();
  }

  public @Nullable TraceOptions trace() {
    return off ? null : trace;
  }

  public @Nullable ReportOptions report() {
    return off ? null : report;
  }

  public @Nullable CounterOptions counters() {
    return off ? null : counters;
  }

  /** Refuses what the string alone does not show to be wrong. */
  public void checkOutputs(int ranks) {
    if (report != null && counters != null && Output.collide(report.output(), counters.output())) {
      throw new ProfileException(
          "report and counters would overwrite each other in "
              + report.output()
              + "; give each an output= of its own");
    }
    if (report != null) {
      Output.check(report.output());
    }
    if (counters != null) {
      Output.check(counters.output());
      try {
        counters.queries().forEach(query -> query.checkRanks(ranks));
      } catch (IllegalArgumentException e) {
        throw ProfileException.of("cannot print counters", e);
      }
    }
  }

  /** Gives this process paths of its own, where others were given the same string. */
  public void separateOutputs(String process) {
    if (trace != null && !trace.dir().isEmpty()) {
      trace = trace.inSubdirectory(process);
    }
    if (report != null) {
      report = report.writingTo(Output.tagged(report.output(), process));
    }
    if (counters != null) {
      counters = counters.writingTo(Output.tagged(counters.output(), process));
    }
  }

  private static ProfileConfig off() {
    ProfileConfig config = new ProfileConfig("off");
    config.off = true;
    return config;
  }

  private void read(Item item, Map<String, List<Item>> outputs) {
    item.requireNameIn("item", ITEMS);
    String name = item.name().substring(item.name().indexOf('-') + 1);
    boolean takesOptions = OPTIONS.containsKey(name) || name.equals("metadata");
    if (takesOptions && item.value() != null) {
      throw item.mistake(
          "'" + name + "' takes its options in parentheses: " + name + "(key=value)");
    }
    if (FILTER_ITEMS.contains(name)) {
      filterItems.add(item);
    }
    switch (name) {
      case "metadata" -> item.options().forEach(o -> metadata.put(o.name(), o.requireValue()));
      case "include" -> {
        if (!filter.hasNameRules()) {
          filter.addNameRule(false, "*");
        }
        filter.addNameRule(true, item.requireValue());
      }
      case "exclude" -> filter.addNameRule(false, item.requireValue());
      case "filter" -> FilterFile.read(item.path(), filter);
      case "level" -> level = Integer.parseInt(item.oneOf("0", "1", "2", "3"));
      case "off" -> off = item.flag();
      case "help" -> help = item.flag();
      default -> outputs.computeIfAbsent(name, n -> new ArrayList<>()).addAll(item.options());
    }
  }

  /** As in Caliper, an option outside parentheses goes to every item that has it. */
  private static void giveToOutputs(Item option, Map<String, List<Item>> outputs) {
    List<String> owners =
        OPTIONS.entrySet().stream()
            .filter(entry -> entry.getValue().contains(option.name()))
            .map(Map.Entry::getKey)
            .sorted()
            .toList();
    if (owners.stream().noneMatch(outputs::containsKey)) {
      throw option.mistake(
          "'" + option.name() + "' is an option of " + String.join(" or ", owners));
    }
    owners.stream().map(outputs::get).filter(Objects::nonNull).forEach(list -> list.add(0, option));
  }

  private void setOutput(String name, List<Item> options) {
    switch (name) {
      case "trace" -> trace = TraceOptions.of(options);
      case "report" -> report = ReportOptions.of(options);
      default -> counters = CounterOptions.of(options);
    }
  }
}
