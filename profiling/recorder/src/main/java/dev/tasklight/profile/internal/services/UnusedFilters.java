package dev.tasklight.profile.internal.services;

import dev.tasklight.profile.internal.config.Item;
import dev.tasklight.profile.internal.config.NameFilter;
import dev.tasklight.profile.internal.record.Recorder;
import dev.tasklight.profile.internal.record.RegionName;
import dev.tasklight.profile.internal.services.peers.Peers;
import dev.tasklight.profile.internal.services.peers.Request;
import dev.tasklight.trace.internal.format.FieldReader;
import dev.tasklight.trace.internal.format.FieldWriter;
import dev.tasklight.trace.internal.support.UserText;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds the filter items of the profile string that had no effect, and so are probably misspelt.
 */
record UnusedFilters(Recorder recorder) {

  /** On rank 0, at the end. The others are asked too, since a region may occur on only one rank. */
  void warn(Peers peers) {
    List<Item> items = recorder.config().filterItems();
    if (items.stream().allMatch(this::isUsedHere)) {
      return;
    }
    boolean[] used = new boolean[items.size()];
    for (FieldReader rank : peers.askAll(Request.USED_FILTERS)) {
      for (int i = 0; i < used.length; i++) {
        used[i] |= rank.flag();
      }
    }
    for (int i = 0; i < used.length; i++) {
      if (!used[i]) {
        Item item = items.get(i);
        String effect = isFile(item) ? "left out" : "matched";
        String text = UserText.printable(item.name() + "=" + item.requireValue());
        recorder.warnOnce("the profile's " + text + " " + effect + " no region or template");
      }
    }
  }

  void answer(FieldWriter out) {
    recorder.config().filterItems().forEach(item -> out.flag(isUsedHere(item)));
  }

  /** A file may serve many programs, so it is enough that something is left out. */
  private boolean isUsedHere(Item item) {
    List<String> names = new ArrayList<>(recorder.templateNames());
    RegionName.all().forEach(region -> names.add(region.name()));
    if (!isFile(item)) {
      return NameFilter.matchesAny(item, names);
    }
    NameFilter filter = recorder.config().filter();
    return !names.stream().allMatch(filter::includesName)
        || !RegionName.all().stream().allMatch(region -> filter.includesFile(region.file()));
  }

  private static boolean isFile(Item item) {
    return item.name().equals("filter");
  }
}
