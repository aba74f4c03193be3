package dev.tasklight.analysis.internal.view;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tasklight.analysis.internal.Runs;
import dev.tasklight.analysis.internal.model.Wait;
import dev.tasklight.analysis.internal.window.Selection;
import dev.tasklight.testing.synthetic.SyntheticThread;
import dev.tasklight.testing.synthetic.SyntheticTrace;
import dev.tasklight.trace.Sources;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TracedRegion;
import dev.tasklight.trace.internal.format.SourceBits;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the answers from a summary file against the whole timeline, as a page would have it. */
class ServedPartsTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int TASKS = 45_000;
  private static final int FLOOD = 13_000;

  /** No event lies between the dense first millisecond and this. */
  private static final long LATE_NS = 900_000_000;

  private static Trace trace;
  private static ServedParts served;
  private static Part all;

  /**
   * On rank 0, a source and then a chain of tiny tasks with regions. Each also depends on the
   * source, and feeds one reduction. Much later, a flood of messages is under way to rank 1.
   */
  private static void story(SyntheticTrace run) {
    Random random = new Random(1);
    int[] templates = {run.template("even"), run.template("odd")};
    int region = run.region("inner", TracedRegion.Kind.LOOP);
    SyntheticThread worker = run.worker(0, 0);
    long source = worker.task(run.template("source"), 0, 0, 10);
    long sum = worker.newSource(SourceBits.REDUCTION, true);
    long last = source;
    long ns = 20;
    for (int i = 0; i < TASKS; i++) {
      last = worker.taskBegin(templates[i % 2], i, ns, Sources.NONE, last, source);
      if (i % 5 == 0) {
        worker.iterationBegin(region, i, ns + 1).end(ns + 3);
      }
      ns += 4 + random.nextInt(20);
      worker.end(ns).writer().contribution(ns, sum, last);
      ns += random.nextInt(10);
    }
    int total = run.template("total");
    int remote = run.template("remote");
    int edge = run.edge(total, remote, 0);
    long sender = worker.task(total, 0, LATE_NS, LATE_NS + 10, sum);
    SyntheticThread far = run.worker(1, 0);
    for (int i = 0; i < FLOOD; i++) {
      long sentNs = LATE_NS + 20 + i;
      long arrivalNs = LATE_NS + 100_000 + 100L * i;
      long value = far.receive(worker.send(1, sentNs, 8, edge, sender), arrivalNs);
      far.task(remote, i, arrivalNs + 10, arrivalNs + 50, value);
    }
  }

  @BeforeAll
  static void summarise(@TempDir Path directory) throws IOException {
    trace = Trace.open(Runs.write(directory, 2, 1, ServedPartsTest::story));
    BlockFile file = BlockFile.temporary(new byte[1]);
    try (Viewer viewer = new Viewer(Selection.all(trace))) {
      all = viewer.parts().all();
      ServedParts.write(file, new byte[0], viewer.parts());
    }
    served = new ServedParts(file, trace);
  }

  @AfterAll
  static void close() throws IOException {
    served.close();
    trace.close();
  }

  private static void assertSame(Object actual, Object expected) throws IOException {
    assertThat(JSON.writeValueAsString(actual)).isEqualTo(JSON.writeValueAsString(expected));
  }

  private static <T extends Part.Timed> List<T> within(List<T> items, long fromNs, long toNs) {
    return items.stream().filter(each -> each.endNs() >= fromNs && each.beginNs() <= toNs).toList();
  }

  private static List<Part.Task> search(String... terms) {
    return served.search(0, 0, Stream.of(terms).map(SearchTerm::new).toList()).tasks();
  }

  @Test
  void aLightStretchHasEveryItem() throws IOException {
    for (long fromNs : new long[] {0, 333_333, 5_000_000, LATE_NS + 1_300_000}) {
      long toNs = fromNs + 40_000;
      Part part = served.between(fromNs, toNs);
      assertThat(part.summary()).isNull();
      assertSame(part.tasks(), within(all.tasks(), fromNs, toNs));
      assertThat(part.messages()).isEqualTo(within(all.messages(), fromNs, toNs));
      assertThat(part.spans()).isEqualTo(within(all.spans(), fromNs, toNs));
      assertThat(part.path()).isEqualTo(within(all.path(), fromNs, toNs));
    }
  }

  @Test
  void aHeavyStretchHasTheBinsThatItsItemsAddUpToAtEveryResolution() {
    for (long lengthNs = 250_000; lengthNs < LATE_NS; lengthNs *= 3) {
      Part part = served.between(123_456, 123_456 + lengthNs);
      Summary summary = Objects.requireNonNull(part.summary());
      assertThat(summary.bins()).isBetween(1024, 2049);
      assertThat(123_456L).isBetween(summary.fromNs(), summary.fromNs() + summary.binNs());
      assertThat(summary.fromNs() + summary.bins() * summary.binNs())
          .isGreaterThan(123_456 + lengthNs);
      for (Summary.Row row : summary.rows()) {
        assertShares(row.shares(), summary, itemsOf(row));
      }
      assertThat(summary.rows())
          .extracting(Summary.Row::track)
          .contains(Summary.TASKS, Summary.PATH, 0);
      assertThat(part.tasks())
          .isNotEmpty()
          .extracting(Part.Task::id)
          .isSorted()
          .doesNotHaveDuplicates();
    }
  }

  private static Stream<? extends Part.Timed> itemsOf(Summary.Row row) {
    return switch (row.track()) {
      case Summary.TASKS ->
          all.tasks().stream()
              .filter(task -> task.lane() == row.lane() && task.template() == row.colour());
      case Summary.PATH ->
          all.path().stream().filter(step -> step.kind() == Wait.values()[row.colour()]);
      default -> all.spans().stream();
    };
  }

  private static void assertShares(
      byte[] shares, Summary summary, Stream<? extends Part.Timed> items) {
    long[] filledNs = new long[summary.bins()];
    items.forEach(
        item -> {
          long beginNs = item.beginNs() - summary.fromNs();
          long endNs = item.endNs() - summary.fromNs();
          for (long bin = Math.max(0, beginNs / summary.binNs());
              bin < filledNs.length && bin * summary.binNs() < endNs;
              bin++) {
            filledNs[(int) bin] +=
                Math.min(endNs, (bin + 1) * summary.binNs())
                    - Math.max(beginNs, bin * summary.binNs());
          }
        });
    byte[] expected = new byte[filledNs.length];
    for (int bin = 0; bin < expected.length; bin++) {
      long share = Math.round(255.0 * filledNs[bin] / summary.binNs());
      expected[bin] = (byte) (filledNs[bin] == 0 ? 0 : Math.max(1, share));
    }
    assertThat(shares).isEqualTo(expected);
  }

  @Test
  void aNodeComesWithItsLinksAndAnExactCountOfThoseLeftOut() {
    int[] places = {0, 1, 1023, 30_000, TASKS + 1, TASKS + FLOOD};
    List<Long> nodes = new ArrayList<>(List.of(all.messages().get(7_000).id()));
    IntStream.of(places).forEach(place -> nodes.add(all.tasks().get(place).id()));
    for (long node : nodes) {
      List<Part.Dependency> in =
          all.dependencies().stream().filter(link -> link.consumer() == node).toList();
      List<Part.Dependency> out =
          all.dependencies().stream()
              .filter(link -> link.producer() == node || link.message() == node)
              .toList();
      Part part = served.aroundNode(node);
      assertThat(part.dependencies())
          .isNotEmpty()
          .isEqualTo(Stream.concat(in.stream().limit(300), out.stream().limit(300)).toList());
      assertThat(part.omitted().producers()).isEqualTo(Math.max(0, in.size() - 300));
      assertThat(part.omitted().consumers()).isEqualTo(Math.max(0, out.size() - 300));
      Set<Long> present = new HashSet<>(Set.of(-1L));
      part.tasks().forEach(task -> present.add(task.id()));
      part.messages().forEach(message -> present.add(message.id()));
      assertThat(part.dependencies())
          .allMatch(
              link ->
                  present.containsAll(List.of(link.producer(), link.consumer(), link.message())));
    }
    assertThat(served.aroundNode(nodes.get(5)).omitted().producers()).isEqualTo(TASKS - 300);
  }

  @Test
  void aFloodOfMessagesDoesNotHideTheTasks() {
    Part part = served.between(LATE_NS + 100_000, LATE_NS + 100_099);
    assertThat(part.tasks()).hasSize(1);
    assertThat(part.messages()).isEmpty();
    assertThat(part.omitted().messages()).isTrue();
  }

  @Test
  void aSearchFindsAllThatMatchesThoughItPassesOverBlocks() {
    assertThat(search("=i=44999")).extracting(task -> task.key().text()).containsExactly("i=44999");
    assertThat(search("=I=12999")).hasSize(2);
    assertThat(search("=i=12999", "~REMOTE")).hasSize(1);
    assertThat(search("~i=4499")).hasSize(12);
    assertThat(search("~tal(i")).hasSize(1);
    assertThat(search("=j=1")).isEmpty();
    Part many = served.search(0, 0, List.of(new SearchTerm("~odd")));
    assertThat(many.tasks()).hasSize(1000);
    assertThat(many.omitted().results()).isTrue();
    Part spans = served.search(0, 0, List.of(new SearchTerm("~inner 44995")));
    assertThat(spans.spans()).containsExactly(all.spans().get(all.spans().size() - 1));
    assertThat(spans.omitted().results()).isFalse();
  }
}
