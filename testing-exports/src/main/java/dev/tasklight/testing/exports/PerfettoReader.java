package dev.tasklight.testing.exports;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnknownFieldSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.zip.InflaterInputStream;

/** Decodes with protobuf-java, and fails on what Perfetto would drop in silence. */
final class PerfettoReader {
  private record Open(String category, String name, long beginNs) {}

  private final ReadBack found = new ReadBack().messages(0, 0, 0);
  private final Map<Long, Deque<Open>> tracks = new HashMap<>();
  private final Set<Long> counterTracks = new HashSet<>();
  private final Set<Long> flows = new HashSet<>();
  private final Map<String, String> interned = new HashMap<>();

  static ReadBack read(Path file) throws IOException {
    PerfettoReader reader = new PerfettoReader();
    reader.found.hasDependencies = true;
    reader.packets(Files.readAllBytes(file));
    assertThat(reader.tracks.values()).allMatch(Deque::isEmpty, "no slice stays open");
    assertThat(reader.flows).as("dangling flows").isEmpty();
    return reader.found;
  }

  private void packets(byte[] trace) throws IOException {
    for (ByteString bytes : UnknownFieldSet.parseFrom(trace).getField(1).getLengthDelimitedList()) {
      UnknownFieldSet packet = UnknownFieldSet.parseFrom(bytes);
      if (packet.hasField(50)) {
        ByteString compressed = packet.getField(50).getLengthDelimitedList().get(0);
        try (InflaterInputStream in = new InflaterInputStream(compressed.newInput())) {
          packets(in.readAllBytes());
        }
      } else {
        packet(packet);
      }
    }
  }

  private void intern(UnknownFieldSet tables) throws InvalidProtocolBufferException {
    for (int table : tables.asMap().keySet()) {
      for (ByteString bytes : tables.getField(table).getLengthDelimitedList()) {
        UnknownFieldSet entry = UnknownFieldSet.parseFrom(bytes);
        assertThat(interned.put(table + ":" + integer(entry, 1), text(entry, 2))).isNull();
      }
    }
  }

  private String interned(int table, UnknownFieldSet message, int field) {
    return message.hasField(field)
        ? Objects.requireNonNull(
            interned.get(table + ":" + integer(message, field)), "not interned")
        : "";
  }

  private void packet(UnknownFieldSet packet) throws InvalidProtocolBufferException {
    assertThat(integer(packet, 13))
        .as("only the first clears the state")
        .isEqualTo(tracks.isEmpty() ? 1 : 2);
    if (packet.hasField(12)) {
      intern(inner(packet, 12));
    }
    assertThat(integer(packet, 10)).as("sequence id").isPositive();
    if (packet.hasField(60)) {
      UnknownFieldSet track = inner(packet, 60);
      assertThat(tracks.put(integer(track, 1), new ArrayDeque<>())).as("declared before").isNull();
      if (track.hasField(8)) {
        assertThat(tracks).containsKey(integer(track, 5));
        counterTracks.add(integer(track, 1));
        found.texts.add(text(track, 2));
      }
    } else if (packet.hasField(11)) {
      event(integer(packet, 8), inner(packet, 11));
    }
  }

  private void event(long timeNs, UnknownFieldSet event) throws InvalidProtocolBufferException {
    Deque<Open> stack = Objects.requireNonNull(tracks.get(integer(event, 11)), "undeclared track");
    found.texts.add(interned(2, event, 10));
    for (ByteString annotation : event.getField(4).getLengthDelimitedList()) {
      UnknownFieldSet fields = UnknownFieldSet.parseFrom(annotation);
      found.texts.add(interned(3, fields, 1));
      found.texts.add(text(fields, 6));
    }
    switch ((int) integer(event, 9)) {
      case 1 -> {
        stack.push(new Open(interned(1, event, 3), interned(2, event, 10), timeNs));
        found.dependencies += endedFlows(event);
      }
      case 2 -> {
        Open slice = stack.pop();
        if (slice.category().equals("task")) {
          found.task(slice.name(), timeNs - slice.beginNs());
        }
      }
      case 3 -> instant(event);
      default -> assertThat(counterTracks).contains(integer(event, 11));
    }
  }

  private void instant(UnknownFieldSet event) {
    found.sent += interned(2, event, 10).equals("send") ? 1 : 0;
    found.received += interned(2, event, 10).equals("receive") ? 1 : 0;
    found.paired += endedFlows(event);
  }

  private int endedFlows(UnknownFieldSet event) {
    event.getField(47).getFixed64List().forEach(id -> assertThat(flows.add(id)).isTrue());
    for (long id : event.getField(48).getFixed64List()) {
      assertThat(flows.remove(id)).as("the flow had begun").isTrue();
    }
    return event.getField(48).getFixed64List().size();
  }

  private static long integer(UnknownFieldSet message, int field) {
    return message.getField(field).getVarintList().get(0);
  }

  private static String text(UnknownFieldSet message, int field) {
    return message.hasField(field)
        ? message.getField(field).getLengthDelimitedList().get(0).toStringUtf8()
        : "";
  }

  private static UnknownFieldSet inner(UnknownFieldSet message, int field)
      throws InvalidProtocolBufferException {
    return UnknownFieldSet.parseFrom(message.getField(field).getLengthDelimitedList().get(0));
  }
}
