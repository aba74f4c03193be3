package dev.tasklight.internal.diagnose;

import dev.tasklight.comm.internal.collective.Format;
import dev.tasklight.comm.internal.wire.WireReader;
import dev.tasklight.comm.internal.wire.WireWriter;
import dev.tasklight.internal.key.KeyType;
import dev.tasklight.internal.match.FoldState;
import dev.tasklight.internal.match.GateState;
import dev.tasklight.internal.match.GatherState;
import dev.tasklight.internal.match.Matcher;
import dev.tasklight.internal.model.GraphSpec;
import dev.tasklight.internal.model.TemplateSpec;
import dev.tasklight.internal.task.Activation;
import dev.tasklight.internal.task.Inlet;
import dev.tasklight.trace.InputKind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * What the waiting tasks of a quiet graph lack: for each input or gate, how many tasks, and those
 * with the lowest and the highest keys, since a key that was sent by mistake often lies beyond the
 * others. Its size does not grow with the tasks, and the ranks' summaries add up.
 */
public final class MissingInputs {
  /** How many tasks are kept at each end of the keys. */
  static final int SAMPLES = 3;

  private static final int MOST_LISTED = 1000;

  /** What tasks of a template wait for: the input of that index, or else gate {@code ~index}. */
  record Need(int template, int index) {
    boolean isGate() {
      return index < 0;
    }
  }

  /** One waiting task, and the words that say what it has and lacks. */
  record Sample(Object key, long bits, int rank, String state) {
    String describe(TemplateSpec template) {
      return template.name
          + " "
          + template.keyType.print(key, bits)
          + " on rank "
          + rank
          + " "
          + state;
    }
  }

  /** The tasks that have one need. */
  static final class Group {
    final List<Sample> samples = new ArrayList<>();
    long tasks;
  }

  final GraphSpec graph;
  private final int rank;
  private final List<String> listed = new ArrayList<>();
  final Map<Need, Group> groups =
      new TreeMap<>(Comparator.comparingInt(Need::template).thenComparingInt(Need::index));

  private MissingInputs(GraphSpec graph, int rank) {
    this.graph = graph;
    this.rank = rank;
  }

  /** Surveys the tasks that wait on this rank. */
  public static MissingInputs of(
      GraphSpec graph, int rank, Matcher matcher, List<GateState> gates) {
    MissingInputs missing = new MissingInputs(graph, rank);
    matcher.forEachIncomplete(missing::noteInputs);
    for (GateState gate : gates) {
      OptionalLong released = gate.released();
      String state =
          released.isPresent() ? "released up to step " + released.getAsLong() : "never released";
      String gateAndState = " of gate '" + gate.spec.name + "' (" + state + ")";
      for (GateState.Held held : gate.held()) {
        Supplier<String> wait = () -> "waits for step " + held.step() + gateAndState;
        missing.note(held.task(), ~gate.spec.index, wait);
      }
    }
    return missing;
  }

  /** Whether a report on these tasks has to leave some out. */
  public boolean isCutShort() {
    return groups.size() > StuckReport.MOST_NEEDS
        || groups.values().stream().anyMatch(group -> group.tasks > group.samples.size());
  }

  /** For the trace: a line for each input that a task of this rank lacks, up to a thousand. */
  public List<String> listing() {
    return listed;
  }

  public MissingInputs merge(MissingInputs other) {
    other.groups.forEach(
        (need, theirs) -> {
          Group group = group(need);
          group.tasks += theirs.tasks;
          theirs.samples.forEach(sample -> keepIfOutermost(need, group, sample));
        });
    return this;
  }

  public Format<MissingInputs> format() {
    return new Format<>() {
      @Override
      public WireWriter encode(MissingInputs missing) {
        WireWriter out = new WireWriter();
        missing.groups.forEach((need, group) -> write(need, group, out));
        return out;
      }

      @Override
      public MissingInputs decode(WireReader in) {
        MissingInputs missing = new MissingInputs(graph, rank);
        while (in.remaining() > 0) {
          missing.readGroup(in);
        }
        return missing;
      }
    };
  }

  TemplateSpec templateOf(Need need) {
    return graph.templates.get(need.template());
  }

  private void noteInputs(Activation task) {
    for (Inlet inlet : task.template.inlets) {
      Object value = task.value(inlet.index);
      String name = "'" + inlet.name + "'";
      if (value == null && inlet.kind != InputKind.PULLS) {
        note(task, inlet.index, () -> "never received " + name);
      } else if (value instanceof FoldState foldState) {
        note(task, inlet.index, () -> foldState.shortfall(inlet) + " for " + name);
      } else if (value instanceof GatherState slots && !slots.isWhole()) {
        note(task, inlet.index, () -> slots.shortfall() + " for " + name);
      }
    }
  }

  private void note(Activation task, int index, Supplier<String> state) {
    Need need = new Need(task.template.spec.index, index);
    Group group = group(need);
    group.tasks++;
    if (listed.size() < MOST_LISTED) {
      listed.add(new Sample(task.key, task.bits, rank, state.get()).describe(task.template.spec));
    }
    if (group.samples.size() < 2 * SAMPLES
        || compare(task, group.samples.get(SAMPLES - 1)) < 0
        || compare(task, group.samples.get(SAMPLES)) > 0) {
      keepIfOutermost(need, group, new Sample(task.key, task.bits, rank, state.get()));
    }
  }

  private static int compare(Activation task, Sample sample) {
    return task.template.keyType.compare(task.key, task.bits, sample.key(), sample.bits());
  }

  private void keepIfOutermost(Need need, Group group, Sample sample) {
    KeyType keyType = templateOf(need).keyType;
    group.samples.add(sample);
    group.samples.sort((a, b) -> keyType.compare(a.key(), a.bits(), b.key(), b.bits()));
    if (group.samples.size() > 2 * SAMPLES) {
      group.samples.remove(SAMPLES);
    }
  }

  private Group group(Need need) {
    return groups.computeIfAbsent(need, n -> new Group());
  }

  private void write(Need need, Group group, WireWriter out) {
    out.writeInt(need.template());
    out.writeInt(need.index());
    out.writeLong(group.tasks);
    out.writeVarint(group.samples.size());
    for (Sample sample : group.samples) {
      templateOf(need).keyType.write(sample.key(), sample.bits(), out);
      out.writeInt(sample.rank());
      out.writeString(sample.state());
    }
  }

  private void readGroup(WireReader in) {
    Need need = new Need(in.readInt(), in.readInt());
    KeyType keyType = templateOf(need).keyType;
    Group group = group(need);
    group.tasks = in.readLong();
    for (int left = in.readCount(1); left > 0; left--) {
      Object key = keyType.read(in);
      group.samples.add(new Sample(key, keyType.bits(key), in.readInt(), in.readString()));
    }
  }
}
