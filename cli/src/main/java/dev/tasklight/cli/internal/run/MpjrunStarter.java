package dev.tasklight.cli.internal.run;

import dev.tasklight.comm.internal.launch.Installed;
import dev.tasklight.comm.internal.transport.Environment;
import dev.tasklight.trace.internal.support.UserText;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Starts ranks with MPJ Express's launcher, in its multicore mode. That launcher runs whichever
 * {@code java} is on the PATH and always exits 0, so it gets a {@code java} that notes its exit
 * code.
 */
final class MpjrunStarter implements Starter {
  @Override
  public List<ProcessSpec> plan(Job job, Path scratch) {
    Program program = job.program();
    List<String> line =
        new ArrayList<>(List.of(Job.java(), "-jar", scratch.resolve("lib/starter.jar").toString()));
    line.addAll(List.of("-np", String.valueOf(job.ranks())));
    line.addAll(job.launcherOptions());
    line.addAll(job.jvmLine(1));
    line.add("-D" + MpjrunRank.FAILURE_FILE + "=" + scratch.resolve("failed"));
    String classPath =
        program.classPathEntries().stream()
            .map(File::getPath)
            .collect(Collectors.joining(File.pathSeparator));
    line.addAll(List.of("-cp", classPath + File.pathSeparator + Program.ownPath()));
    line.addAll(List.of(MpjrunRank.class.getName(), program.mainClass()));
    program.args().forEach(arg -> line.add(MpjrunRank.ESCAPE + arg));
    String path = scratch.resolve("bin") + File.pathSeparator + job.env().getOrDefault("PATH", "");
    return List.of(
        new ProcessSpec("mpjrun", Map.of("MPJ_HOME", scratch.toString(), "PATH", path), line));
  }

  /** Makes a private MPJ_HOME, since Debian's lacks the log4j that its jars name as a neighbour. */
  @Override
  public void prepare(Job job, Path scratch) throws IOException {
    Installed installed = new Installed(Environment.of(job.env()));
    Path lib = Files.createDirectory(scratch.resolve("lib"));
    try (Stream<Path> files = Files.list(installed.mpjHome().resolve("lib"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Files.copy(file, lib.resolve(file.getFileName()));
      }
    }
    Files.copy(
        installed.mpjLog4j(), lib.resolve("log4j-1.2.jar"), StandardCopyOption.REPLACE_EXISTING);
    Files.createSymbolicLink(
        scratch.resolve("conf"), installed.mpjHome().resolve("conf").toAbsolutePath());
    Files.createDirectory(scratch.resolve("logs"));
    Path java = Files.createDirectory(scratch.resolve("bin")).resolve("java");
    // It takes itself off the PATH, or a java that a rank starts would note its exit code too.
    Files.writeString(
        java,
        "#!/bin/sh\nPATH=${PATH#*:}\n"
            + UserText.shellWord(Job.java())
            + " \"$@\"\necho $? >"
            + UserText.shellWord(scratch.resolve("status").toString())
            + "\n");
    Files.setPosixFilePermissions(java, PosixFilePermissions.fromString("rwx------"));
  }

  @Override
  public int exitCode(int launchers, Path scratch) throws IOException {
    Path status = scratch.resolve("status");
    if (launchers != 0 || !Files.exists(status)) {
      return 1;
    }
    int code = Integer.parseInt(Files.readString(status).strip());
    return code == 0 && Files.exists(scratch.resolve("failed")) ? 1 : code;
  }
}
