package dev.tasklight.internal.task;

import dev.tasklight.comm.internal.collective.Format;
import dev.tasklight.comm.internal.wire.WireReader;
import dev.tasklight.comm.internal.wire.WireWriter;
import dev.tasklight.internal.key.KeyType;
import dev.tasklight.internal.model.TemplateSpec;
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
 * with the lowest keys. Its size does not grow with the tasks, and the ranks' summaries add up.
 */
public final class Lacks {
  static final int SAMPLES = 3;

  /** An input of a template; or, with a negative index, the complement of a gate's. */
  record Need(int template, int index) {
    boolean isGate() {
      return index < 0;
    }
  }

  /** One waiting task, and how it stands. */
  record Sample(Object key, long bits, int rank, String state) {}

  /** The tasks that have one need. */
  static final class Group {
    final List<Sample> samples = new ArrayList<>();
    long tasks;
  }

  final LiveGraph graph;
  final Map<Need, Group> groups =
      new TreeMap<>(Comparator.comparingInt(Need::template).thenComparingInt(Need::index));

  private Lacks(LiveGraph graph) {
    this.graph = graph;
  }

  /** Surveys this rank. */
  public static Lacks of(LiveGraph graph) {
    Lacks lacks = new Lacks(graph);
    graph.nodes().forEach(node -> node.table.forEach(lacks::noteInputs));
    for (GateState gate : graph.gates()) {
      OptionalLong released = gate.released();
      String state =
          released.isPresent() ? "released up to step " + released.getAsLong() : "never released";
      for (GateState.Held held : gate.held()) {
        lacks.note(
            held.task(),
            ~gate.spec.index,
            () ->
                "waits for step "
                    + held.step()
                    + " of gate '"
                    + gate.spec.name
                    + "' ("
                    + state
                    + ")");
      }
    }
    return lacks;
  }

  public Lacks merge(Lacks other) {
    other.groups.forEach(
        (need, theirs) -> {
          Group group = group(need);
          group.tasks += theirs.tasks;
          theirs.samples.forEach(sample -> keepIfLow(need, group, sample));
        });
    return this;
  }

  public Format<Lacks> format() {
    return new Format<>() {
      @Override
      public WireWriter encode(Lacks lacks) {
        WireWriter out = new WireWriter();
        lacks.groups.forEach((need, group) -> write(need, group, out));
        return out;
      }

      @Override
      public Lacks decode(WireReader in) {
        Lacks lacks = new Lacks(graph);
        while (in.remaining() > 0) {
          lacks.readGroup(in);
        }
        return lacks;
      }
    };
  }

  TemplateSpec templateOf(Need need) {
    return graph.spec.templates.get(need.template());
  }

  private void noteInputs(Instance task) {
    for (Inlet inlet : task.node.inlets) {
      Object value = task.value(inlet.index);
      String name = "'" + inlet.name + "'";
      if (value == null && inlet.kind != InputKind.PULLS) {
        note(task, inlet.index, () -> "never received " + name);
      } else if (value instanceof Folding folding) {
        note(task, inlet.index, () -> folding.shortfall(inlet) + " for " + name);
      } else if (value instanceof Gathering slots && !slots.isWhole()) {
        note(task, inlet.index, () -> slots.shortfall() + " for " + name);
      }
    }
  }

  private void note(Instance task, int index, Supplier<String> state) {
    Need need = new Need(task.node.spec.index, index);
    Group group = group(need);
    group.tasks++;
    Sample highest = group.samples.size() < SAMPLES ? null : group.samples.get(SAMPLES - 1);
    if (highest == null
        || task.node.keyType.compare(task.key, task.bits, highest.key(), highest.bits()) < 0) {
      keepIfLow(need, group, new Sample(task.key, task.bits, graph.rank, state.get()));
    }
  }

  private void keepIfLow(Need need, Group group, Sample sample) {
    KeyType keyType = templateOf(need).keyType;
    group.samples.add(sample);
    group.samples.sort((a, b) -> keyType.compare(a.key(), a.bits(), b.key(), b.bits()));
    if (group.samples.size() > SAMPLES) {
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
