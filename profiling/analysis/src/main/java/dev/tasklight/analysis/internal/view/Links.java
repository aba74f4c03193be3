package dev.tasklight.analysis.internal.view;

import java.util.List;

/**
 * The dependencies that one task or message takes part in. A reduction may have millions, so only
 * the first are listed, and the rest are counted.
 */
record Links(long node, List<Part.Dependency> listed, long moreProducers, long moreConsumers) {
  /** Of producers, and again of consumers. The page draws no more arrows than this. */
  static final int MOST_LISTED = 300;
}
