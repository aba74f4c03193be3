package dev.tasklight.profile.internal.config;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The parsed profile string. {@link ItemType} declares what it may contain. */
public final class ProfileConfig {
  public static final int MAX_LEVEL = 3;
  public static final ProfileConfig OFF = new ProfileConfig("off", true);

  private final String text;
  private final NameFilter filter = new NameFilter();
  private final List<Item> filterItems = new ArrayList<>();
  private final Map<String, String> metadata = new LinkedHashMap<>();

  /** The outputs that were named, each with the options that it was given. */
  private final Map<ItemType, List<Item>> outputs = new LinkedHashMap<>();

  private int level = MAX_LEVEL;
  private @Nullable TraceOptions trace;
  private @Nullable ReportOptions report;
  private @Nullable CounterOptions counters;
  private long samplePeriodNs;
  private boolean off;
  private boolean help;

  private ProfileConfig(String text, boolean off) {
    this.text = text;
    this.off = off;
  }

  /**
   * Parses a profile string. One that names no output, such as the empty one, means {@code trace}.
   *
   * @throws ProfileException with the position of the mistake, and the nearest valid word
   */
  public static ProfileConfig parse(String text) {
    if (text.equals(OFF.text)) {
      return OFF; // Every unprofiled job asks for this, and need not load the parser.
    }
    ProfileConfig config = new ProfileConfig(text.strip(), false);
    List<Item> looseOptions = new ArrayList<>();
    for (Item item : ItemParser.parse(text)) {
      if (ItemType.ownersOf(item.name()).isEmpty()) {
        config.read(item);
      } else {
        looseOptions.add(item);
      }
    }
    if (config.outputs.isEmpty() || config.outputs.containsKey(ItemType.SAMPLE)) {
      config.outputs.putIfAbsent(ItemType.TRACE, new ArrayList<>());
    }
    config.takeRegionListsFromOutputs();
    looseOptions.forEach(config::giveToOutputs);
    config.readOutputs("");
    config.off |= config.help;
    return config;
  }

  public String text() {
    return text;
  }

  public boolean isOff() {
    return off;
  }

  /** The text to print, if {@code help} was asked for. */
  public Optional<String> help() {
    return help ? Optional.of(ItemType.help()) : Optional.empty();
  }

  public @Nullable TraceOptions trace() {
    return off ? null : trace;
  }

  /** The time between two stack samples, or 0 if none are wanted. */
  public long samplePeriodNs() {
    return off ? 0 : samplePeriodNs;
  }

  public @Nullable ReportOptions report() {
    return off ? null : report;
  }

  public @Nullable CounterOptions counters() {
    return off ? null : counters;
  }

  public Map<String, String> metadata() {
    return metadata;
  }

  public NameFilter filter() {
    return filter;
  }

  /** The items that make up the filter, such as {@code include=} and {@code filter=}. */
  public List<Item> filterItems() {
    return filterItems;
  }

  /** The highest level of region that is recorded. */
  public int level() {
    return level;
  }

  /** Refuses outputs that cannot be written, and counters of ranks that the job lacks. */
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

  /** Gives this process paths of its own, because others were given the same string. */
  public void separateOutputs(String process) {
    readOutputs(process);
  }

  private void read(Item item) {
    ItemType type = ItemType.of(item);
    if (item.value() != null && (type == ItemType.METADATA || !type.options.isEmpty())) {
      throw item.mistake(
          "'" + type.word + "' takes its options in parentheses: " + type.word + "(key=value)");
    }
    switch (type) {
      case TRACE, SAMPLE, REPORT, COUNTERS ->
          outputs.computeIfAbsent(type, unused -> new ArrayList<>()).addAll(item.options());
      case METADATA -> readMetadata(item.options());
      case INCLUDE, EXCLUDE, FILTER -> readFilter(type, item);
      case INCLUDE_REGIONS, EXCLUDE_REGIONS -> {
        filterItems.add(item);
        filter.addRegionList(type == ItemType.INCLUDE_REGIONS, CaliperWords.regionGlobs(item));
      }
      case LEVEL -> level = Integer.parseInt(item.oneOf(List.of("0", "1", "2", "3")));
      case OFF -> off = item.flag();
      case HELP -> help = item.flag();
    }
  }

  private void readMetadata(List<Item> pairs) {
    boolean hasFile = pairs.stream().anyMatch(pair -> pair.name().equals("file"));
    List<Item> keys = pairs.stream().filter(pair -> pair.name().equals("keys")).toList();
    for (Item pair : pairs) {
      if (pair.name().equals("file")) {
        metadata.putAll(MetadataFile.read(pair, keys));
      } else if (!hasFile || !pair.name().equals("keys")) {
        metadata.put(pair.name(), pair.requireValue());
      }
    }
  }

  /** Caliper gives each output a filter of its own, but our trace and report share their events. */
  private void takeRegionListsFromOutputs() {
    boolean shared = outputs.containsKey(ItemType.TRACE) && outputs.containsKey(ItemType.REPORT);
    for (ItemType type : List.of(ItemType.TRACE, ItemType.REPORT)) {
      List<Item> options = outputs.getOrDefault(type, List.of());
      for (Item list : options.stream().filter(CaliperWords::choosesRegions).toList()) {
        if (shared) {
          throw list.mistake(
              "trace and report share one filter, so put it outside the parentheses");
        }
        options.remove(list);
        read(list);
      }
    }
  }

  private void readFilter(ItemType type, Item item) {
    filterItems.add(item);
    if (type == ItemType.FILTER) {
      FilterFile.read(item.path(), filter);
      return;
    }
    if (type == ItemType.INCLUDE && !filter.hasNameRules()) {
      filter.addNameRule(false, new Glob("*"));
    }
    filter.addNameRule(type == ItemType.INCLUDE, item.parse(Glob::checked));
  }

  /** As in Caliper, an option outside parentheses goes to every item that has it. */
  private void giveToOutputs(Item option) {
    List<ItemType> owners = ItemType.ownersOf(option.name());
    if (owners.stream().noneMatch(outputs::containsKey)) {
      List<String> names = owners.stream().map(owner -> owner.word).sorted().toList();
      throw option.mistake("'" + option.name() + "' is an option of " + String.join(" or ", names));
    }
    owners.stream().map(outputs::get).filter(Objects::nonNull).forEach(list -> list.add(0, option));
  }

  private void readOutputs(String process) {
    outputs.forEach(
        (type, items) -> {
          items.forEach(CaliperWords::refuseUnsupported);
          items.forEach(item -> item.requireNameIn(type.word + " option", type.optionNames()));
          switch (type) {
            case TRACE -> trace = TraceOptions.of(items, process);
            case SAMPLE -> samplePeriodNs = SampleOptions.PERIOD.in(items);
            case REPORT -> report = ReportOptions.of(items, process);
            default -> counters = CounterOptions.of(items, process);
          }
        });
  }
}
