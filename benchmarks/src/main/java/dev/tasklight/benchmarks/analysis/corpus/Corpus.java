package dev.tasklight.benchmarks.analysis.corpus;

import dev.tasklight.World;

/**
 * The programs, each with the finding that must come first when it is faulty, and must be absent
 * from its near miss. Run one with the arguments {@code NAME faulty} or {@code NAME mended}.
 */
public enum Corpus {
  MONITOR("lock", 1, 2, true, InsideTasks::monitor),
  REENTRANT_LOCK("lock", 1, 2, true, InsideTasks::reentrantLock),
  SLEEP("blocked", 1, 1, true, InsideTasks::sleep),
  FUTURE("blocked", 1, 1, false, InsideTasks::future),
  NESTED_THREADS("starved", 1, 2, false, InsideTasks::nestedThreads),
  SURVIVORS("gc", 1, 1, false, InsideTasks::survivors),
  EXPLICIT_COLLECTIONS("gc", 1, 1, false, InsideTasks::explicitCollections),
  FOLD("callback", 1, 1, true, BetweenTasks::fold),
  PRIORITY("callback", 1, 1, true, BetweenTasks::priority),
  TAKERS("copy", 1, 1, true, BetweenTasks::takers),
  STRINGS("copy", 2, 1, false, BetweenTasks::strings),
  TREE("small_tasks", 1, 1, false, BetweenTasks::tree),
  LANES("small_tasks", 1, 1, false, BetweenTasks::lanes),
  LATE_RANK("collective", 2, 1, true, BetweenTasks::lateRank),
  LARGE_REDUCTION("collective", 2, 1, true, BetweenTasks::largeReduction),
  EAGER_READER("backlog", 1, 1, false, BetweenTasks::eagerReader),
  LATE_HALVES("backlog", 1, 1, false, BetweenTasks::lateHalves),
  LONG_TASK_LAST("order", 1, 2, true, IdleWorkers::longTaskLast),
  CHAIN_LAST("order", 1, 2, true, IdleWorkers::chainLast),
  ONE_HEAVY_KEY("straggler", 1, 2, true, IdleWorkers::oneHeavyKey),
  HEAVY_KEY_EACH_ROUND("straggler", 1, 2, true, IdleWorkers::heavyKeyEachRound),
  SKEWED_KEYMAP("imbalance", 2, 1, true, IdleWorkers::skewedKeymap),
  TRIANGLE("imbalance", 2, 1, true, IdleWorkers::triangle),
  CHAIN("serial", 1, 2, true, IdleWorkers::chain),
  SERIAL_SET_UP("serial", 1, 2, true, IdleWorkers::serialSetUp),
  SLOW_SEEDS("seeding", 1, 2, false, IdleWorkers::slowSeeds),
  WORK_BETWEEN_FENCES("seeding", 1, 2, false, IdleWorkers::workBetweenFences),
  TIGHT_LIMIT("gate", 1, 2, true, IdleWorkers::tightLimit),
  NARROW_WINDOW("gate", 1, 2, true, IdleWorkers::narrowWindow),
  TOO_MANY_WORKERS("starved", 1, 2, false, (world, faulty) -> InsideTasks.plain(world)) {
    @Override
    public int workers(boolean faulty) {
      return faulty ? 4 * Runtime.getRuntime().availableProcessors() : 1;
    }
  },
  COLD_FORMAT(
      "warm_up",
      1,
      1,
      true,
      (world, faulty) -> InsideTasks.cold(world, faulty, InsideTasks::formatNumbers)),
  COLD_SORT(
      "warm_up",
      1,
      1,
      true,
      (world, faulty) -> InsideTasks.cold(world, faulty, InsideTasks::sortWords));

  private interface Program {
    void run(World world, boolean faulty);
  }

  private final String kind;
  private final int ranks;
  private final int workers;
  private final boolean sameWork;

  @SuppressWarnings("ImmutableEnumChecker") // Each is a static method.
  private final Program program;

  Corpus(String kind, int ranks, int workers, boolean sameWork, Program program) {
    this.kind = kind;
    this.ranks = ranks;
    this.workers = workers;
    this.sameWork = sameWork;
    this.program = program;
  }

  public static void main(String[] args) {
    try (World world = World.init(args)) {
      for (int i = 0; i < 20; i++) {
        Work.compute(1);
      }
      valueOf(world.args()[0]).program.run(world, world.args()[1].equals("faulty"));
    }
  }

  public String kind() {
    return kind;
  }

  public int ranks() {
    return ranks;
  }

  public int workers(boolean faulty) {
    return workers;
  }

  /** Whether the near miss differs only by the advised fix, so that it shows the true saving. */
  public boolean showsSaving() {
    return sameWork;
  }
}
