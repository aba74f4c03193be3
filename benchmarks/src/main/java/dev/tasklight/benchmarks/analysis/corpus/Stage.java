package dev.tasklight.benchmarks.analysis.corpus;

/**
 * Equal amounts of computing, each in a method of its own, so that none has most of the samples.
 */
enum Stage {
  SQUARE {
    @Override
    long run(long key) {
      long state = key;
      for (int i = 0; i < STEPS; i++) {
        state = state * state + 3;
      }
      return state;
    }
  },
  SCRAMBLE {
    @Override
    long run(long key) {
      long state = key;
      for (int i = 0; i < STEPS; i++) {
        state = state * (state ^ 5);
      }
      return state;
    }
  },
  OFFSET {
    @Override
    long run(long key) {
      long state = key;
      for (int i = 0; i < STEPS; i++) {
        state = state * (state + 7);
      }
      return state;
    }
  },
  SHIFT {
    @Override
    long run(long key) {
      long state = key;
      for (int i = 0; i < STEPS; i++) {
        state = state * (state >>> 1);
      }
      return state;
    }
  },
  MASK {
    @Override
    long run(long key) {
      long state = key;
      for (int i = 0; i < STEPS; i++) {
        state = state * (state | 9);
      }
      return state;
    }
  },
  NEGATE {
    @Override
    long run(long key) {
      long state = key;
      for (int i = 0; i < STEPS; i++) {
        state = 11 - state * state;
      }
      return state;
    }
  };

  static final int STEPS = 200_000;

  abstract long run(long key);
}
