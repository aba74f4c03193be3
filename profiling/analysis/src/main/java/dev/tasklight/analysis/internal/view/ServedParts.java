package dev.tasklight.analysis.internal.view;

import dev.tasklight.analysis.internal.graph.Labels;
import dev.tasklight.trace.Trace;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Answers a served page's questions from a summary file, and reads no event of the trace. Any
 * question may throw a {@link BlockFile.DamagedException}.
 */
final class ServedParts implements Closeable {
  /** A served part is drawn while the user waits, so it is much lighter than a page. */
  private static final long MOST_WEIGHT = 50_000;

  private static final int MOST_RESULTS = 1_000;

  private final BlockFile file;
  private final Labels labels;
  private final byte[] pageData;
  private final Tables tables;
  private final Pyramid pyramid;
  private final Map<Long, Long> latestSearchOfPage = new ConcurrentHashMap<>();

  /** Opens what {@link #write} wrote. */
  ServedParts(BlockFile file, Trace trace) throws IOException {
    this.file = file;
    labels = new Labels(trace);
    BlockReader last = new BlockReader(file.readLast());
    pageData = last.bytes();
    tables = Tables.open(file, last.bytes(), trace);
    pyramid = Pyramid.open(file, tables, last.bytes());
  }

  static void write(BlockFile file, byte[] pageData, Parts run) {
    byte[] tables = Tables.write(file, run);
    byte[] pyramid =
        Pyramid.write(
            file,
            Tables.open(file, tables, run.graph.trace()),
            run.lanes.threads().size(),
            Bins.rowsOf(run.graph, run.lanes, run.spans),
            run.graph.selection().toNs());
    file.appendLast(new BlockWriter().bytes(pageData).bytes(tables).bytes(pyramid).toArray());
  }

  /** All that the page has from the start. */
  byte[] pageData() {
    return pageData;
  }

  /** A stretch of time, in full if that is light enough. It has no dependencies. */
  Part between(long fromNs, long toNs) {
    if (tables.tasks().surelyHasMoreThan(MOST_WEIGHT / PageBudget.ITEM, fromNs, toNs)) {
      return pyramid.between(fromNs, toNs);
    }
    Allowance items = new Allowance();
    List<Part.Task> tasks =
        items.take(
            tables.tasks().overlapping(fromNs, toNs),
            task -> PageBudget.ofTask(task.key().encoded().length));
    List<Part.Span> spans =
        items.take(tables.spans().overlapping(fromNs, toNs), span -> PageBudget.ITEM);
    List<Part.Step> steps = items.take(tables.steps().overlapping(fromNs, toNs), step -> 1);
    if (items.isExceeded()) {
      return pyramid.between(fromNs, toNs);
    }
    Collections.reverse(steps);
    // However short the stretch, any number of messages may be under way.
    Allowance arrows = new Allowance();
    List<Part.Message> messages =
        arrows.take(tables.messages().overlapping(fromNs, toNs), message -> PageBudget.ITEM);
    return new Part(
        tasks,
        arrows.isExceeded() ? List.of() : messages,
        List.of(),
        steps,
        spans,
        null,
        new Part.Omitted(false, arrows.isExceeded(), 0, 0));
  }

  /** A task or a message, with all that its panel names. */
  Part aroundNode(long node) {
    Links links =
        tables.links().get(LongStream.of(node)).stream()
            .findAny()
            .orElse(new Links(node, List.of(), 0, 0));
    LongStream.Builder tasks = LongStream.builder().add(node);
    LongStream.Builder messages = LongStream.builder().add(node);
    for (Part.Task task : tables.tasks().get(LongStream.of(node))) {
      tasks.add(task.cause());
      messages.add(task.causeMessage());
    }
    tables.messages().get(LongStream.of(node)).forEach(message -> tasks.add(message.producer()));
    for (Part.Dependency link : links.listed()) {
      tasks.add(link.producer()).add(link.consumer());
      messages.add(link.message());
    }
    return new Part(
        tables.tasks().get(tasks.build()),
        tables.messages().get(messages.build()),
        links.listed(),
        List.of(),
        List.of(),
        null,
        new Part.Omitted(false, false, links.moreProducers(), links.moreConsumers()));
  }

  Part aroundSpan(long span) {
    return Part.found(List.of(), tables.spans().get(LongStream.of(span)), false);
  }

  /**
   * The first tasks and spans whose names hold every term. Each open page numbers its searches. A
   * later one ends this one early, since that page no longer wants the answer.
   */
  Part search(long page, long number, List<SearchTerm> terms) {
    latestSearchOfPage.merge(page, number, Math::max);
    LongPredicate wanted = any -> latestSearchOfPage.getOrDefault(page, number) == number;
    Predicate<String> matches = name -> terms.stream().allMatch(term -> term.isIn(name));
    List<String> names = tables.placed().stream().map(labels::of).toList();
    List<Part.Task> tasks =
        rowsOf(tables.tasks(), blocksThatMayMatch(terms).takeWhile(wanted))
            .filter(
                task -> matches.test(names.get(task.template()) + "(" + task.key().text() + ")"))
            .limit(MOST_RESULTS + 1)
            .toList();
    List<Part.Span> spans =
        rowsOf(tables.spans(), LongStream.range(0, tables.spans().blocks()).takeWhile(wanted))
            .filter(span -> matches.test(span.name()))
            .limit(MOST_RESULTS + 1)
            .toList();
    return Part.found(
        tasks.stream().limit(MOST_RESULTS).toList(),
        spans.stream().limit(MOST_RESULTS).toList(),
        Math.max(tasks.size(), spans.size()) > MOST_RESULTS);
  }

  private LongStream blocksThatMayMatch(List<SearchTerm> terms) {
    List<Predicate<KeyRange>> ofTemplate =
        tables.placed().stream()
            .map(
                template ->
                    terms.stream()
                        .map(term -> term.mayMatch(labels.of(template), template.key()))
                        .reduce(range -> true, Predicate::and))
            .toList();
    Table<List<KeyRange>> ranges = tables.keyRanges();
    List<Boolean> mayMatch =
        rowsOf(ranges, LongStream.range(0, ranges.blocks()))
            .map(block -> block.stream().anyMatch(each -> ofTemplate.get(each.template).test(each)))
            .toList();
    return IntStream.range(0, mayMatch.size()).filter(mayMatch::get).asLongStream();
  }

  private static <T> Stream<T> rowsOf(Table<T> table, LongStream blocks) {
    return blocks.mapToObj(table::block).flatMap(List::stream);
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  /** The weight that an answer may still take. Reading stops as soon as it is exceeded. */
  private static final class Allowance {
    private long left = MOST_WEIGHT;

    <T> List<T> take(Stream<T> items, ToLongFunction<T> weight) {
      return items
          .takeWhile(item -> (left -= weight.applyAsLong(item)) >= 0)
          .collect(Collectors.toCollection(ArrayList::new));
    }

    boolean isExceeded() {
      return left < 0;
    }
  }
}
