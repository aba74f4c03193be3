package dev.tasklight.internal.task;

import dev.tasklight.TaskFailedException;
import dev.tasklight.comm.internal.failure.Throwables;
import dev.tasklight.comm.internal.message.Caller;
import dev.tasklight.comm.internal.message.Channel;
import dev.tasklight.comm.internal.message.Message;
import dev.tasklight.internal.key.KeyType;
import dev.tasklight.internal.model.GateSpec;
import dev.tasklight.internal.model.GraphSpec;
import dev.tasklight.internal.model.InputSpec;
import dev.tasklight.internal.model.Junction;
import dev.tasklight.internal.model.TemplateSpec;
import dev.tasklight.internal.schedule.Agent;
import dev.tasklight.internal.schedule.Tally;
import dev.tasklight.profile.internal.record.RecordedGraph;
import dev.tasklight.profile.internal.record.RecordedTemplate;
import dev.tasklight.trace.InputDefinition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One run of a graph on this rank: its nodes, its count of work, and whether it has ended. */
public final class LiveGraph {
  public final GraphSpec spec;
  public final Channel channel;
  public final Tally tally;
  public final int traceId;
  final Services services;
  final int rank;
  final int ranks;
  final Outbound outbound;

  private final Inbound inbound;
  private final List<Node> nodes = new ArrayList<>();
  private final List<Inlet> inlets = new ArrayList<>();
  private final List<GateState> gates = new ArrayList<>();
  private final Map<Node, Results> sinks = new HashMap<>();
  private final int[] edgeTraceIds;
  private volatile boolean ended;
  private volatile @Nullable Throwable sacrificedTo;

  public LiveGraph(GraphSpec spec, Services services, int channelId) {
    this.spec = spec;
    this.services = services;
    rank = services.rank();
    ranks = services.ranks();
    tally = services.scheduler().openTally();
    inbound = new Inbound(this, channelId);
    channel = new Channel(channelId, inbound);
    outbound = new Outbound(this);
    RecordedGraph recorded = services.recorder().defineGraph(spec.name);
    traceId = recorded.id();
    for (TemplateSpec template : spec.templates) {
      Node node = new Node(this, template, define(recorded, template), inlets);
      nodes.add(node);
      if (template.sink) {
        sinks.put(node, new Results(template.keyType));
      }
    }
    for (GateSpec gate : spec.gates) {
      gates.add(new GateState(gate, recorded.gate(gate.name)));
    }
    edgeTraceIds = link(nodes, recorded);
  }

  public boolean hasEnded() {
    return ended;
  }

  /** Throws the run's failure, if it has one, or else if it has ended. */
  public void checkRunning() {
    if (ended) {
      services.failures().check(channel.id());
      throw new IllegalStateException("the run of graph '" + spec.name + "' has ended");
    }
  }

  /** Ends the run on this rank: what is queued is dropped, and nothing more is sent. */
  public void end() {
    ended = true;
    channel.close();
    services.scheduler().closeTally(tally);
  }

  /** Ends the run, and frees what it holds. Work that still arrives fails it on the other ranks. */
  public void close(Caller caller) {
    end();
    inbound.close();
    services.messenger().retire(caller, channel);
    dropWaiting();
  }

  /** The tasks that lack an input or stand at a gate. Exact only while the graph is quiet. */
  public long waiting() {
    return nodes.stream().mapToLong(node -> node.table.size()).sum()
        + gates.stream().mapToLong(GateState::size).sum();
  }

  /** Allocates nothing, since it is also the cure for a full heap. */
  public void dropWaiting() {
    for (int i = 0; i < nodes.size(); i++) {
      Node node = nodes.get(i);
      node.table.clear();
      if (node.limit != null) {
        node.limit.clear();
      }
    }
    for (int i = 0; i < gates.size(); i++) {
      gates.get(i).clear();
    }
  }

  /** Drops the waiting tasks to make room in a full heap. The next fence then fails. */
  public void sacrifice(Throwable outOfMemory) {
    sacrificedTo = outOfMemory;
    dropWaiting();
  }

  public boolean isSacrificed() {
    return sacrificedTo != null;
  }

  /** Fails the run, and throws, if it has lost tasks to a full heap. */
  public void checkNotSacrificed(Agent agent) {
    Throwable cause = sacrificedTo;
    if (cause != null) {
      String message =
          "graph '" + spec.name + "' lost its waiting tasks on rank " + rank + ": " + cause;
      services.failures().raise(agent, channel.id(), message, cause);
      services.failures().check(channel.id());
    }
  }

  public void publishResults(Agent agent) {
    try {
      sinks.values().forEach(Results::publish);
    } catch (Fault changedValue) {
      throw failAtSink(agent, changedValue);
    }
  }

  public Map<Object, Object> takeResults(Agent agent, TemplateSpec sink) {
    try {
      return results(nodeOf(sink)).take();
    } catch (Fault changedValue) {
      throw failAtSink(agent, changedValue);
    }
  }

  /** Releases a gate, on behalf of a task or of nothing. */
  public void release(GateSpec gate, long step, Agent agent, long cause) {
    try {
      gate(gate).release(step, agent, cause);
    } catch (RuntimeException | Error e) {
      fail(agent, "releasing gate '" + gate.name + "'", e);
      checkRunning();
    }
  }

  /** Ends the run on all ranks, because the culprit, a task or a phrase, threw. */
  public void fail(Agent agent, Object culprit, Throwable thrown) {
    Throwable cause = thrown instanceof Fault ? thrown.getCause() : thrown;
    services.failures().relieveHeapAfter(cause);
    if (!ended) { // Otherwise this is an effect of the end, such as an interrupt.
      String message =
          thrown instanceof Fault
              ? String.valueOf(thrown.getMessage())
              : culprit + " failed on rank " + rank + ": " + Throwables.describe(thrown);
      services.failures().raise(agent, channel.id(), message, cause);
      end();
    }
  }

  /** Delivers a send to its task on this rank, and submits that if it is ready. */
  void deliver(Instance send, Agent agent) {
    Instance ready = Matcher.arrive(send, agent);
    if (ready != null) {
      submit(ready, agent);
    }
  }

  void submit(Instance ready, Agent agent) {
    tally.open(agent);
    agent.submit(ready);
  }

  List<Node> nodes() {
    return nodes;
  }

  List<GateState> gates() {
    return gates;
  }

  Node nodeOf(TemplateSpec template) {
    if (template.graph != spec) {
      throw new IllegalArgumentException(
          template.name + " is of graph '" + template.graph.name + "', not of this run's graph");
    }
    return nodes.get(template.index);
  }

  Inlet inlet(int id) {
    return inlets.get(id);
  }

  GateState gate(GateSpec gate) {
    return gates.get(gate.index);
  }

  Results results(Node sink) {
    return Objects.requireNonNull(sinks.get(sink));
  }

  int traceIdOfEdge(int edge) {
    return edge == Message.NO_EDGE ? edge : edgeTraceIds[edge];
  }

  /** Fails the run and throws. If the run is already closed, returns the exception to throw. */
  private TaskFailedException failAtSink(Agent agent, Fault fault) {
    fail(agent, "a sink", fault);
    services.failures().check(channel.id());
    return new TaskFailedException(String.valueOf(fault.getMessage()), rank, null);
  }

  private static RecordedTemplate define(RecordedGraph graph, TemplateSpec template) {
    List<InputDefinition> inputs =
        template.inputs.stream().map(input -> new InputDefinition(input.name, input.kind)).toList();
    KeyType key = template.keyType;
    return graph.template(template.name, key.name(), key.fields(), inputs, template.sink);
  }

  /** Points each node's edges at their inlets, and returns the trace's id of each link. */
  private static int[] link(List<Node> nodes, RecordedGraph graph) {
    List<Integer> traceIds = new ArrayList<>();
    for (Node from : nodes) {
      Map<InputSpec, Link> links = new HashMap<>();
      Function<InputSpec, Link> newLink =
          input -> {
            Node to = nodes.get(input.template.index);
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
