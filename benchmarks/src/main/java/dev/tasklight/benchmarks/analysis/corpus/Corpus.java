package dev.tasklight.benchmarks.analysis.corpus;

import static dev.tasklight.benchmarks.analysis.corpus.Corpus.Trait.NEAR_MISS_ONLY;
import static dev.tasklight.benchmarks.analysis.corpus.Corpus.Trait.ONE_CORE;
import static dev.tasklight.benchmarks.analysis.corpus.Corpus.Trait.ONE_CORE_IF_FAULTY;
import static dev.tasklight.benchmarks.analysis.corpus.Corpus.Trait.SAMPLED;
import static dev.tasklight.benchmarks.analysis.corpus.Corpus.Trait.WITHOUT_SHARED_MEMORY;

import dev.tasklight.World;
import java.util.Set;

/**
 * The programs, each with the finding that must come first when it is faulty, and must be absent
 * once it is mended. Run one with the arguments {@code NAME faulty} or {@code NAME mended}.
 */
@SuppressWarnings("ImmutableEnumChecker") // Programs keep no state, and the sets never change.
public enum Corpus {
  MONITOR("lock", 1, 2, InsideTasks::monitor),
  REENTRANT_LOCK("lock", 1, 2, InsideTasks::reentrantLock),
  SLEEP("blocked", 1, 1, InsideTasks::sleep),
  FUTURE("blocked", 1, 1, InsideTasks::future),
  CHAINED_REQUESTS("blocked", 1, 1, InsideTasks::chainedRequests, NEAR_MISS_ONLY),
  BUSY_THREADS("starved", 1, 1, InsideTasks::busyThreads),
  SHARED_CORE("starved", 1, 2, InsideTasks::plain, ONE_CORE_IF_FAULTY),
  SURVIVORS("gc", 1, 1, InsideTasks::survivors),
  EXPLICIT_COLLECTIONS("gc", 1, 1, InsideTasks::explicitCollections),
  COLD_FORMAT("warm_up", 1, 1, Libraries::coldFormat),
  COLD_DECIMALS("warm_up", 1, 1, Libraries::coldDecimals),
  LONGEST_FIRST("warm_up", 1, 1, InsideTasks::longestFirst, NEAR_MISS_ONLY),
  ONE_SLOW_STAGE("hot_method", 1, 1, Libraries::oneSlowStage, SAMPLED),
  LINEAR_SEARCH("hot_method", 1, 1, Libraries::linearSearch, SAMPLED),
  FOLD("callback", 1, 2, BetweenTasks::fold),
  PRIORITY("callback", 1, 1, BetweenTasks::priority),
  TAKERS("copy", 1, 1, BetweenTasks::takers),
  STRINGS("copy", 2, 1, BetweenTasks::strings),
  TREE("small_tasks", 1, 1, BetweenTasks::tree),
  LANES("small_tasks", 1, 1, BetweenTasks::lanes),
  MANY_SENDS("runtime", 1, 1, BetweenTasks::manySends),
  ALL_TO_ALL("runtime", 1, 1, BetweenTasks::allToAll),
  LATE_RANK("collective", 2, 1, BetweenRanks::lateRank),
  LARGE_REDUCTION("collective", 2, 1, BetweenRanks::largeReduction),
  CROSSING_CHAINS("communication", 2, 1, BetweenRanks::crossingChains, WITHOUT_SHARED_MEMORY),
  REMOTE_PULLS("communication", 2, 1, BetweenRanks::remotePulls, WITHOUT_SHARED_MEMORY),
  EAGER_READER("backlog", 1, 1, BetweenTasks::eagerReader),
  LATE_HALVES("backlog", 1, 1, BetweenTasks::lateHalves),
  FAST_PRODUCER("backlog", 2, 1, BetweenRanks::fastProducer),
  LONG_TASK_LAST("order", 1, 2, IdleWorkers::longTaskLast),
  CHAIN_LAST("order", 1, 2, IdleWorkers::chainLast),
  ONE_HEAVY_KEY("straggler", 1, 2, IdleWorkers::oneHeavyKey),
  HEAVY_KEY_EACH_ROUND("straggler", 1, 2, IdleWorkers::heavyKeyEachRound),
  SKEWED_KEYMAP("imbalance", 2, 1, BetweenRanks::skewedKeymap),
  TRIANGLE("imbalance", 2, 1, BetweenRanks::triangle),
  CHAIN("serial", 1, 2, IdleWorkers::chain),
  SERIAL_SET_UP("serial", 1, 2, IdleWorkers::serialSetUp),
  SLOW_SEEDS("seeding", 1, 2, IdleWorkers::slowSeeds),
  WORK_BETWEEN_FENCES("seeding", 1, 2, IdleWorkers::workBetweenFences),
  TIGHT_LIMIT("gate", 1, 2, IdleWorkers::tightLimit),
  NARROW_WINDOW("gate", 1, 2, IdleWorkers::narrowWindow),
  POLLING_CLIENT("wake_up", 1, 1, Pollers::client, ONE_CORE),
  POLLING_DEVICE("wake_up", 1, 1, Pollers::device, ONE_CORE);

  /** What is unusual about how a program is run or judged. */
  public enum Trait {
    /** It only resembles its kind, and has no faulty form. */
    NEAR_MISS_ONLY,
    ONE_CORE,
    ONE_CORE_IF_FAULTY,
    SAMPLED,
    WITHOUT_SHARED_MEMORY
  }

  private interface Program {
    void run(World world, boolean faulty);
  }

  private final String kind;
  private final int ranks;
  private final int workers;
  private final Program program;
  private final Set<Trait> traits;

  Corpus(String kind, int ranks, int workers, Program program, Trait... traits) {
    this.kind = kind;
    this.ranks = ranks;
    this.workers = workers;
    this.program = program;
    this.traits = Set.of(traits);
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

  public int workers() {
    return workers;
  }

  public boolean has(Trait trait) {
    return traits.contains(trait);
  }
}
