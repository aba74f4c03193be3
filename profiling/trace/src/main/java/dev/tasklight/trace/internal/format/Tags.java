package dev.tasklight.trace.internal.format;

/** The types of event records. A record is its tag, the time since the last one, and its fields. */
public final class Tags {
  public static final int TASK = 1;
  public static final int ACTIVITY = 2;
  public static final int REGION = 3;
  public static final int ITERATION = 4;
  public static final int FENCE = 5;
  public static final int GC = 6;
  public static final int PAUSE = 7;
  public static final int END = 8;
  public static final int FAILED = 9;
  public static final int INPUTS = 10;
  public static final int COUNTER_DELTA = 11;
  public static final int SENT = 12;
  public static final int RECEIVED = 13;
  public static final int SEED = 14;
  public static final int FLUSH = 15;
  public static final int PULL = 16;
  public static final int RELEASE = 17;
  public static final int CONTRIBUTION = 18;
  public static final int EXPECTATION = 19;
  public static final int LONG_VALUE = 20;
  public static final int DOUBLE_VALUE = 21;
  public static final int TEXT_VALUE = 22;
  public static final int MARK = 23;
  public static final int SAMPLE = 24;
  public static final int RESUMED = 25;
  public static final int RING_WAIT = 26;
  public static final int DETAIL = 27;
  public static final int LATE_SPAN = 28;
  public static final int TASK_TIME = 29;
  public static final int STEPS = 30;
  public static final int DROPPED_SENDS = 31;
  public static final int BACKLOG = 32;
  public static final int PROCESS = 33;
  public static final int COLLECTIVE = 34;
  public static final int LIMIT_WAIT = 35;
  public static final int AWAITED = 36;
  public static final int REGION_COUNTER = 37;
  public static final int STACK = 38;
  public static final int CREDIT_WAIT = 39;
  public static final int CORE_WAIT = 40;
  public static final int OTHER_THREADS = 41;

  /** From here on, the tag less this is the template of a task with nothing unusual about it. */
  public static final int PLAIN_TASK = 128;

  /**
   * A line for each type, as files state it: tag, name, and each field with its encoding, which is
   * u (unsigned), s (signed), d (double), r (source), t (text or bytes) or k (key and inputs).
   */
  public static final String SCHEMA =
      """
      1 task u:template u:skipped s:priority r:cause u:spilled k:task
      2 activity u:activity
      3 region u:region
      4 iteration u:region s:iteration
      5 fence u:graph s:epoch
      6 gc u:collector
      7 pause u:zero
      8 end
      9 failed
      10 inputs u:offset t:bytes
      11 counter_delta u:counter s:delta
      12 sent u:kind u:peer u:sequence u:bytes s:edge r:cause
      13 received u:kind u:peer u:sequence u:bytes u:send_recorded
      14 seed u:ordinal u:template s:input
      15 flush u:ordinal r:task
      16 pull u:ordinal u:template s:input r:cause
      17 release u:ordinal u:gate s:step r:cause
      18 contribution r:reduction r:source
      19 expectation r:reduction r:source s:count
      20 long_value u:name s:value
      21 double_value u:name d:value
      22 text_value u:name t:value
      23 mark t:name
      24 sample u:counter d:value
      25 resumed
      26 ring_wait u:duration
      27 detail u:what s:template u:duration s:amount
      28 late_span u:region u:age u:duration
      29 task_time u:template u:tasks u:cpu u:starved u:lock u:blocked u:gc u:allocated s:lock_class
      30 steps u:step u:template s:input u:count u:duration u:bytes u:single
      31 dropped_sends u:template u:output u:count
      32 backlog u:template u:ready u:waiting u:bytes s:input
      33 process u:heap u:live u:resident u:cpu u:compile
      34 collective u:call u:ordinal u:duration u:bytes
      35 limit_wait u:held r:cause
      36 awaited u:ordinal r:previous u:age u:failed
      37 region_counter u:counter s:amount
      38 stack u:stream s:lock_class u:waited t:frames
      39 credit_wait u:peer u:duration u:in_send
      40 core_wait u:between u:idle
      41 other_threads u:name u:cpu u:period
      """;

  private Tags() {}

  /** Whether a span's begin record has a number after its id. */
  static boolean hasArgument(int tag) {
    return tag == ITERATION || tag == FENCE;
  }
}
