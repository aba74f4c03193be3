package dev.tasklight.analysis.internal.export.otf2;

import static dev.tasklight.analysis.internal.export.otf2.LibOtf2.UNDEFINED;

import com.sun.jna.Pointer;
import dev.tasklight.analysis.internal.timeline.Slice;
import dev.tasklight.analysis.internal.window.Selection;
import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TracedRank;
import dev.tasklight.trace.TracedThread;
import dev.tasklight.trace.internal.support.UserText;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** An archive's global definitions. Regions, attributes and parameters are written on first use. */
final class Otf2Definitions {
  static final int COMMUNICATOR = 0;
  static final byte INT64 = 8;
  static final byte DOUBLE = 10;
  static final byte STRING = 11;

  private static final int EMPTY = 0;
  private static final int MOST_REMEMBERED_STRINGS = 100_000;
  private static final byte PROCESS = 1;
  private static final byte CPU_THREAD = 1;
  private static final byte ROLE_CODE = 4;
  private static final byte ROLE_BARRIER = 15;
  private static final byte ROLE_TASK = 20;
  private static final byte ROLE_ARTIFICIAL = 31;
  private static final byte PARADIGM_USER = 1;
  private static final byte PARADIGM_MPI = 4;
  private static final byte COMM_LOCATIONS = 4;
  private static final byte COMM_GROUP = 5;
  private static final byte STRING_PARAMETER = 0;

  private record Region(Slice.Kind kind, String name) {}

  private record Attribute(String name, byte type) {}

  private final Otf2Archive archive;
  private final LibOtf2 lib;
  private final Pointer writer;
  private final Map<String, Integer> strings = new HashMap<>();
  private final Map<Region, Integer> regions = new HashMap<>();
  private final Map<Attribute, Integer> attributes = new HashMap<>();
  private final Map<String, Integer> parameters = new HashMap<>();
  private int stringCount;

  Otf2Definitions(Otf2Archive archive, Selection selection) throws IOException {
    this.archive = archive;
    lib = archive.lib;
    writer = archive.definitions();
    long fromNs = selection.fromNs();
    long toNs = selection.toNs();
    archive.check(
        lib.GlobalDefWriter_WriteClockProperties(
            writer, 1_000_000_000, fromNs, toNs - fromNs, UNDEFINED));
    string("");
  }

  int string(String text) throws IOException {
    Integer known = strings.get(text);
    if (known != null) {
      return known;
    }
    if (strings.size() < MOST_REMEMBERED_STRINGS) {
      strings.put(text, stringCount);
    }
    archive.check(lib.GlobalDefWriter_WriteString(writer, stringCount, UserText.printable(text)));
    return stringCount++;
  }

  int region(Slice.Kind kind, String name) throws IOException {
    int fresh = regions.size();
    int id = regions.computeIfAbsent(new Region(kind, name), region -> fresh);
    if (id == fresh) {
      byte role =
          switch (kind) {
            case TASK -> ROLE_TASK;
            case REGION -> ROLE_CODE;
            case FENCE -> ROLE_BARRIER;
            default -> ROLE_ARTIFICIAL;
          };
      int label = string(name);
      archive.check(
          lib.GlobalDefWriter_WriteRegion(
              writer, id, label, label, EMPTY, role, PARADIGM_USER, 0, EMPTY, 0, 0));
    }
    return id;
  }

  int attribute(String name, byte type) throws IOException {
    int fresh = attributes.size();
    int id = attributes.computeIfAbsent(new Attribute(name, type), attribute -> fresh);
    if (id == fresh) {
      archive.check(lib.GlobalDefWriter_WriteAttribute(writer, id, string(name), EMPTY, type));
    }
    return id;
  }

  int parameter(String name) throws IOException {
    int fresh = parameters.size();
    int id = parameters.computeIfAbsent(name, parameter -> fresh);
    if (id == fresh) {
      archive.check(lib.GlobalDefWriter_WriteParameter(writer, id, string(name), STRING_PARAMETER));
    }
    return id;
  }

  void location(long id, String name, byte type, int rank) throws IOException {
    archive.check(
        lib.GlobalDefWriter_WriteLocation(
            writer, id, string(name), type, archive.finishLocation(id), rank));
  }

  /** Describes every rank, also outside the window, since messages name their peers. */
  void finish(Trace trace) throws IOException {
    defineRanks(trace);
    List<TracedThread> locations = new ArrayList<>(trace.threads());
    long[] firstOfRank = new long[trace.ranks().size()];
    Arrays.fill(firstOfRank, UNDEFINED);
    for (int i = locations.size() - 1; i >= 0; i--) {
      firstOfRank[locations.get(i).rank()] = i;
    }
    for (int rank = 0; rank < firstOfRank.length; rank++) {
      if (firstOfRank[rank] == UNDEFINED) {
        firstOfRank[rank] = locations.size();
        locations.add(
            new TracedThread(locations.size(), rank, 0, ThreadRole.USER, "not recorded", 0, 0));
      }
    }
    for (TracedThread thread : locations) {
      location(thread.index(), thread.name(), CPU_THREAD, thread.rank());
    }
    long[] ranks = LongStream.range(0, firstOfRank.length).toArray();
    archive.check(
        lib.GlobalDefWriter_WriteGroup(
            writer, 0, EMPTY, COMM_LOCATIONS, PARADIGM_MPI, 0, ranks.length, firstOfRank));
    archive.check(
        lib.GlobalDefWriter_WriteGroup(
            writer, 1, EMPTY, COMM_GROUP, PARADIGM_MPI, 0, ranks.length, ranks));
    archive.check(
        lib.GlobalDefWriter_WriteComm(
            writer, COMMUNICATOR, string("MPI_COMM_WORLD"), 1, UNDEFINED, 0));
  }

  private void defineRanks(Trace trace) throws IOException {
    archive.check(
        lib.GlobalDefWriter_WriteSystemTreeNode(
            writer, 0, string("job"), string("machine"), UNDEFINED));
    Map<String, Integer> hosts = new HashMap<>();
    for (TracedRank rank : trace.ranks()) {
      String host = rank.setup().getOrDefault("host", "unknown");
      int fresh = hosts.size() + 1;
      int node = hosts.computeIfAbsent(host, name -> fresh);
      if (node == fresh) {
        archive.check(
            lib.GlobalDefWriter_WriteSystemTreeNode(writer, node, string(host), string("node"), 0));
      }
      archive.check(
          lib.GlobalDefWriter_WriteLocationGroup(
              writer, rank.rank(), string("rank " + rank.rank()), PROCESS, node, UNDEFINED));
    }
  }
}
