package dev.tasklight.profile.internal.record;

import dev.tasklight.profile.Loop;
import dev.tasklight.profile.Region;
import dev.tasklight.profile.internal.config.ProfileConfig;
import dev.tasklight.trace.TracedRegion;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** A region as the whole process knows it. Each rank gives it an id of its own at first use. */
public final class RegionName {

  private record Identity(String name, TracedRegion.Kind kind, int level) {}

  private static final Map<Identity, RegionName> ALL = new ConcurrentHashMap<>();
  private static final AtomicInteger COUNT = new AtomicInteger();

  final int index = COUNT.getAndIncrement();
  final String name;
  final TracedRegion.Kind kind;
  final int level;

  /** The source file that first named it, from the package root. */
  final String file = fileOf(caller());

  private RegionName(Identity identity) {
    name = identity.name();
    kind = identity.kind();
    level = identity.level();
  }

  public static RegionName of(String name, TracedRegion.Kind kind, int level) {
    if (name.isEmpty()) {
      throw new IllegalArgumentException("a region needs a name");
    }
    if (level < 0 || level > ProfileConfig.MAX_LEVEL) {
      throw new IllegalArgumentException(
          "the level of region '" + name + "' is " + level + ", not 0 to 3");
    }
    return ALL.computeIfAbsent(new Identity(name, kind, level), RegionName::new);
  }

  /** Names a region after the method that called into the profiler, as {@code Class.method}. */
  public static RegionName ofCaller() {
    StackTraceElement frame = caller();
    String type = frame.getClassName().substring(frame.getClassName().lastIndexOf('.') + 1);
    String method = frame.getMethodName();
    if (method.startsWith("lambda$") && method.lastIndexOf('$') > method.indexOf('$')) {
      method = method.substring(method.indexOf('$') + 1, method.lastIndexOf('$'));
    }
    return of(type.replace('$', '.') + "." + method, TracedRegion.Kind.REGION, 0);
  }

  public static Collection<RegionName> all() {
    return ALL.values();
  }

  public String name() {
    return name;
  }

  public String file() {
    return file;
  }

  /** The frame that called the outermost method of Region or Loop. */
  private static StackTraceElement caller() {
    StackTraceElement[] frames = new Throwable().getStackTrace();
    for (int i = frames.length - 2; i >= 0; i--) {
      String type = frames[i].getClassName();
      if (type.equals(Region.class.getName()) || type.equals(Loop.class.getName())) {
        return frames[i + 1];
      }
    }
    return new StackTraceElement("unknown", "method", null, -1);
  }

  private static String fileOf(StackTraceElement frame) {
    String folder = frame.getClassName().substring(0, frame.getClassName().lastIndexOf('.') + 1);
    return folder.replace('.', '/') + Objects.requireNonNullElse(frame.getFileName(), "");
  }
}
