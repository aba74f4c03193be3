package dev.tasklight.profile.internal.services;

import dev.tasklight.trace.internal.format.FieldReader;
import dev.tasklight.trace.internal.format.FieldWriter;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;

/** A node of one rank's call tree. Children are in the order of their first visit. */
public final class ProfileTree {
  final Map<String, ProfileTree> children = new LinkedHashMap<>();
  long calls;
  long inclusiveNs;
  long firstVisitNs = Long.MAX_VALUE;

  ProfileTree child(String name) {
    return children.computeIfAbsent(name, unused -> new ProfileTree());
  }

  long childrenNs() {
    return children.values().stream().mapToLong(child -> child.inclusiveNs).sum();
  }

  public FieldWriter writeTo(FieldWriter out) {
    out.unsigned(calls).unsigned(inclusiveNs).unsigned(children.size());
    // Chunks of different threads drain in any order, so the map's own order is not the visits'.
    children.entrySet().stream()
        .sorted(Comparator.comparingLong(child -> child.getValue().firstVisitNs))
        .forEach(child -> child.getValue().writeTo(out.text(child.getKey())));
    return out;
  }

  public static ProfileTree readFrom(FieldReader in) {
    ProfileTree node = new ProfileTree();
    node.calls = in.unsigned();
    node.inclusiveNs = in.unsigned();
    for (int left = in.count(); left > 0; left--) {
      node.children.put(in.text(), readFrom(in));
    }
    return node;
  }
}
