package dev.tasklight.benchmarks.workloads;

import dev.tasklight.Codecs;
import dev.tasklight.Graph;
import dev.tasklight.LongTemplate;
import dev.tasklight.World;

/** The first rank sends the last n values, each of which starts a task there. */
final class Flood extends Generated {
  @Override
  void define(World world, Graph g, LongTemplate generator) {
    int last = world.ranks() - 1;
    var consumer = g.longTemplate("consumer").keymap(k -> last);
    var value = consumer.reads("value", Codecs.LONG);
    var toConsumer = generator.edgeTo(value);
    generator.body((k, t) -> sendToAll(toConsumer, t));
    consumer.body((k, t) -> check(k, value.get(t)));
  }
}
