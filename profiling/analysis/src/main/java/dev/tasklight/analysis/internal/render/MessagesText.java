package dev.tasklight.analysis.internal.render;

import dev.tasklight.analysis.internal.model.Messages;
import dev.tasklight.trace.internal.support.TextTable;
import dev.tasklight.trace.internal.support.Units;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The part of the text report on communication. */
final class MessagesText {
  private static final int WIDEST_MATRIX = 12;

  private MessagesText() {}

  static void append(Text text, Messages messages, int rows) {
    if (messages.sent() == 0 && messages.received() == 0) {
      return;
    }
    text.heading(
        String.format(
            "Messages: %s sent, %s received, %s",
            Units.count(messages.sent()),
            Units.count(messages.received()),
            Units.bytes(messages.bytes())));
    text.table(
        Text.rows(
            new TextTable("count", "bytes", "each", "latency", "p99", "<edge"),
            messages.edges(),
            rows,
            edge ->
                List.of(
                    Units.count(edge.count()),
                    Units.bytes(edge.bytes()),
                    Units.bytes(edge.bytes() / edge.count()),
                    edge.latency().show(edge.latency().p50Ns()),
                    edge.latency().show(edge.latency().p99Ns()),
                    edge.edge())));
    if (messages.latency().count() > 0) {
      String hidden = Units.percent(messages.hidden(), 1);
      text.line("Computation hides " + hidden + " of the time that they are on their way.");
    }
    if (!messages.control().isEmpty()) {
      long count = messages.control().stream().mapToLong(Messages.ControlTraffic::count).sum();
      long bytes = messages.control().stream().mapToLong(Messages.ControlTraffic::bytes).sum();
      text.line(
          "Control traffic besides: "
              + Units.count(count, "message")
              + ", "
              + Units.bytes(bytes)
              + ".");
    }
    if (messages.matrix().length <= WIDEST_MATRIX) {
      text.heading("Messages by rank").table(matrix(messages.matrix()));
    } else {
      text.heading("Pairs of ranks, by bytes").table(pairs(messages, rows));
    }
  }

  private static TextTable matrix(long[][] counts) {
    Stream<String> columns = IntStream.range(0, counts.length).mapToObj(rank -> "to " + rank);
    TextTable table = new TextTable(Stream.concat(Stream.of("<"), columns).toArray(String[]::new));
    for (int from = 0; from < counts.length; from++) {
      List<String> row = new ArrayList<>(List.of("from " + from));
      Arrays.stream(counts[from]).forEach(count -> row.add(count == 0 ? "." : Units.count(count)));
      table.row(row);
    }
    return table;
  }

  private static TextTable pairs(Messages messages, int rows) {
    record Pair(int from, int to, long count, long bytes) {}
    List<Pair> pairs = new ArrayList<>();
    for (int from = 0; from < messages.matrix().length; from++) {
      for (int to = 0; to < messages.matrix().length; to++) {
        long count = messages.matrix()[from][to];
        if (count > 0) {
          pairs.add(new Pair(from, to, count, messages.bytesMatrix()[from][to]));
        }
      }
    }
    pairs.sort(Comparator.comparingLong(Pair::bytes).reversed());
    return Text.rows(
        new TextTable("from", "to", "messages", "bytes"),
        pairs,
        rows,
        pair ->
            List.of(
                Integer.toString(pair.from()),
                Integer.toString(pair.to()),
                Units.count(pair.count()),
                Units.bytes(pair.bytes())));
  }
}
