package dev.tasklight.internal.model;

import dev.tasklight.internal.key.KeyType;
import java.util.ArrayList;
import java.util.List;

/** The templates, ports and gates of a graph. One thread builds it, and then it is frozen. */
public final class GraphSpec {
  public final String name;
  public final List<TemplateSpec> templates = new ArrayList<>();
  public final List<Junction> ports = new ArrayList<>();
  public final List<GateSpec> gates = new ArrayList<>();

  /** Whether the stacks of its tasks are sampled. */
  public boolean sampled;

  private volatile boolean frozen;

  public GraphSpec(String name) {
    this.name = checkName(name);
  }

  public TemplateSpec addTemplate(String templateName, KeyType keyType, boolean sink) {
    checkEditable();
    TemplateSpec template = new TemplateSpec(this, templates.size(), templateName, keyType, sink);
    templates.add(template);
    return template;
  }

  public Junction addPort(String portName) {
    checkEditable();
    Junction port = new Junction(this, portName, null, ports.size());
    ports.add(port);
    return port;
  }

  public GateSpec addGate(String gateName, boolean ordered) {
    checkEditable();
    GateSpec gate = new GateSpec(this, gates.size(), gateName, ordered);
    gates.add(gate);
    return gate;
  }

  public void freeze() {
    frozen = true;
  }

  public static String checkName(String name) {
    if (name.isBlank()) {
      throw new IllegalArgumentException("a name cannot be blank");
    }
    return name;
  }

  void checkEditable() {
    if (frozen) {
      throw new IllegalStateException("graph '" + name + "' cannot change once it has started");
    }
  }
}
