package dev.tasklight.benchmarks.workloads;

import dev.tasklight.Codecs;
import dev.tasklight.Graph;
import dev.tasklight.LongTemplate;
import dev.tasklight.World;

/** A binary tree, numbered like a heap, in which each task starts its two children. */
final class Tree extends Generated {
  @Override
  void define(World world, Graph g, LongTemplate generator) {
    var node = g.longTemplate("node").keymap(k -> 0);
    var depth = node.reads("depth", Codecs.LONG);
    var toRoot = generator.edgeTo(depth);
    var toChild = node.edgeTo(depth);
    generator.body((k, t) -> toRoot.send(t, 1, 0L));
    node.body(
        (k, t) -> {
          for (long child = 2 * k; child <= Math.min(2 * k + 1, n); child++) {
            toChild.send(t, child, depth.get(t) + 1);
          }
        });
  }
}
