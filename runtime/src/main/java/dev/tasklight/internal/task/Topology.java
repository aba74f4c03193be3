package dev.tasklight.internal.task;

import dev.tasklight.comm.internal.message.Message;
import dev.tasklight.internal.key.KeyType;
import dev.tasklight.internal.model.GateSpec;
import dev.tasklight.internal.model.GraphSpec;
import dev.tasklight.internal.model.InputSpec;
import dev.tasklight.internal.model.Junction;
import dev.tasklight.internal.model.TemplateSpec;
import dev.tasklight.profile.internal.record.RecordedGraph;
import dev.tasklight.profile.internal.record.RecordedTemplate;
import dev.tasklight.profile.internal.record.Recorder;
import dev.tasklight.trace.InputDefinition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The templates of a running graph and the links between them. Making it also defines them in the
 * trace. It does not change once the run has started.
 */
public final class Topology {
  public final GraphSpec spec;
  public final List<TemplateState> templates = new ArrayList<>();
  public final int traceId;

  /** Whether there is a recorder, which needs to know where each input came from. */
  public final boolean profiled;

  private final List<Inlet> inlets = new ArrayList<>();
  private final int[] gateTraceIds;
  private final int[] edgeTraceIds;

  public Topology(GraphSpec spec, Recorder recorder, int rank, int ranks, boolean checkEveryTask) {
    this.spec = spec;
    profiled = recorder.isEnabled();
    RecordedGraph recorded = recorder.defineGraph(spec.name);
    traceId = recorded.id();
    for (TemplateSpec template : spec.templates) {
      templates.add(
          new TemplateState(
              template, define(recorded, template), inlets, rank, ranks, checkEveryTask));
    }
    templates.forEach(template -> template.measuring = recorder.measures() ? recorder : null);
    gateTraceIds = spec.gates.stream().mapToInt(gate -> recorded.gate(gate.name)).toArray();
    edgeTraceIds = link(templates, recorded);
  }

  /** Names what runs the tasks. The runner is built on this topology, so it comes afterwards. */
  public void runWith(Activation.Runner runner, Activation.Runner asyncRunner) {
    templates.forEach(template -> template.runner = template.spec.async ? asyncRunner : runner);
  }

  /** Returns the state of a template that the program named, which must be of this graph. */
  public TemplateState stateOf(TemplateSpec template) {
    if (template.graph != spec) {
      throw new IllegalArgumentException(
          template.name + " is of graph '" + template.graph.name + "', not of this run's graph");
    }
    return templates.get(template.index);
  }

  /** Whether the template is of this very run, and not of another graph or an earlier run. */
  public boolean contains(TemplateState template) {
    return template.spec.graph == spec && templates.get(template.index) == template;
  }

  public Inlet inlet(int id) {
    return inlets.get(id);
  }

  public int traceIdOf(GateSpec gate) {
    return gateTraceIds[gate.index];
  }

  public int traceIdOfEdge(int edge) {
    return edge == Message.NO_EDGE ? edge : edgeTraceIds[edge];
  }

  private static RecordedTemplate define(RecordedGraph graph, TemplateSpec template) {
    List<InputDefinition> inputs =
        template.inputs.stream().map(input -> new InputDefinition(input.name, input.kind)).toList();
    KeyType key = template.keyType;
    return graph.template(template.name, key.name(), key.fields(), inputs, template.sink);
  }

  /** Points each template's edges at their inlets, and returns the trace's id of each link. */
  private static int[] link(List<TemplateState> templates, RecordedGraph graph) {
    List<Integer> traceIds = new ArrayList<>();
    for (TemplateState from : templates) {
      Map<InputSpec, Link> links = new HashMap<>();
      Function<InputSpec, Link> newLink =
          input -> {
            TemplateState to = templates.get(input.template.index);
            traceIds.add(graph.edge(from.recorded.id(), to.recorded.id(), input.index));
            return new Link(to.inlets[input.index], traceIds.size() - 1);
          };
      for (Junction edge : from.spec.edges) {
        from.outlets[edge.index] =
            edge.reach().stream()
                .map(in -> links.computeIfAbsent(in, newLink))
                .toArray(Link[]::new);
      }
    }
    return traceIds.stream().mapToInt(Integer::intValue).toArray();
  }
}
