package dev.tasklight.benchmarks.workloads;

import dev.tasklight.Codecs;
import dev.tasklight.Graph;
import dev.tasklight.LongTemplate;
import dev.tasklight.World;

/** Every task gets its first input before any gets its second, so all n wait at once. */
final class WaitingJoin extends Generated {
  @Override
  void define(World world, Graph g, LongTemplate generator) {
    var pair = g.longTemplate("pair").keymap(k -> 0);
    var first = pair.reads("first", Codecs.LONG);
    var second = pair.reads("second", Codecs.LONG);
    var toFirst = generator.edgeTo(first);
    var toSecond = generator.edgeTo(second);
    generator.body(
        (k, t) -> {
          sendToAll(toFirst, t);
          sendToAll(toSecond, t);
        });
    pair.body((k, t) -> check(first.get(t), second.get(t)));
  }
}
