package dev.tasklight.fuzz;

import dev.tasklight.profile.internal.config.ProfileConfig;
import dev.tasklight.profile.internal.config.ProfileException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/** The profile string. */
final class ProfileTarget implements FuzzTarget {
  @Override
  public List<byte[]> seeds() {
    return FuzzTarget.utf8(
        "trace(dir=out/%j,spool=s,merge=later,detail,paused=false,after=1.5s,for=2min,max-size=2GiB,keep=last)",
        "runtime-report(output=stdout,format=json),interval=500ms,level=2,include=a*,exclude=[!b-d]?",
        "counters(print='/arithmetics/add@/a/b,/c{locality#*}/d',reset,format=csv)",
        " metadata( case = \"a,b\" , n=1 ) , off=false, help");
  }

  @Override
  public boolean accepts(byte[] input) {
    String text = new String(input, StandardCharsets.UTF_8);
    if (text.contains("filter") || text.contains("file")) {
      return false; // It would open a file of the fuzzer's choosing.
    }
    ProfileConfig config;
    try {
      config = ProfileConfig.parse(text);
    } catch (ProfileException e) {
      FuzzTarget.check(e.getMessage().startsWith("at position "), "a refusal has a position");
      return FuzzTarget.refusal(e);
    }
    ProfileConfig padded = ProfileConfig.parse("\ufeff " + text + "\r\n");
    FuzzTarget.check(
        outputs(config).equals(outputs(padded)), "blanks round the string change nothing");
    return true;
  }

  private static List<Object> outputs(ProfileConfig config) {
    return Arrays.asList(config.trace(), config.report(), config.counters());
  }
}
