package dev.tasklight.profile.internal.record;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.profile.Profiler;
import dev.tasklight.profile.Region;
import dev.tasklight.profile.Span;
import dev.tasklight.profile.internal.config.ProfileConfig;
import dev.tasklight.profile.internal.lifecycle.Runs;
import dev.tasklight.profile.internal.storage.RankInfo;
import dev.tasklight.profile.internal.storage.RunId;
import dev.tasklight.trace.NoteKind;
import dev.tasklight.trace.Trace;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
  @TempDir Path dir;

  /** A tilde stands for a space inside one argument. */
  private static String shown(String line) {
    List<String> args =
        List.of(line.split(" ", -1)).stream().map(word -> word.replace('~', ' ')).toList();
    return String.join(" ", new Secrets().inArguments(args));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --password two~words --n 4               | --password *** --n 4
          --api-key=x --n=4                        | --api-key=*** --n=4
          --a=hush-1 --password hush-1 hush-1      | --a=*** --password *** ***
          --tokens 100000 --n 1000000              | --tokens *** --n 1000000
          -storepass x --dbpass=y                  | -storepass *** --dbpass=***
          [--token,~x]                             | [--token, ***
          -token -x in.txt                         | -token *** in.txt
          --use-token --secret x                   | --use-token *** ***
          AWS_SECRET_ACCESS_KEY=x dbPass=y         | AWS_SECRET_ACCESS_KEY=*** dbPass=***
          --jvm-opt=-Ddb.credentials=x             | --jvm-opt=-Ddb.credentials=***
          --opts -v~--passwd~x 4                   | --opts -v --passwd *** 4
          --header Authorization:~Bearer~x         | --header Authorization: ***
          {"user":"me","apiKey":"x"}               | {"user":"me","apiKey":***
          https://me:p@ss/word@host/a              | https://***@host/a
          --repo=https://x@host/a                  | --repo=https://***@host/a
          jdbc:mysql://db:3306/a?user=b&password=x | jdbc:mysql://db:3306/a?user=b&password=***
          jdbc:oracle:thin:me/x@db                 | jdbc:oracle:thin:***@db
          """)
  void aSecretArgumentIsHiddenInEveryForm(String line, String expected) {
    assertThat(shown(line)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--key 7 --keymap=block --passes 3 --author me --tokenizer bpe --sigma 2",
        "secrets.txt 5 https://host/a@b me@example.org"
      })
  void otherArgumentsStayAsTheyAre(String line) {
    assertThat(shown(line)).isEqualTo(line);
  }

  @Test
  void aPlainProgramsArgumentsKeepTheirBoundsOrCountAsOne() {
    String joined = "--password two words 4";
    assertThat(Runs.splitArguments(joined, List.of("Main", "--password", "two words", "4")))
        .containsExactly("--password", "two words", "4");
    assertThat(new Secrets().inArguments(Runs.splitArguments(joined, List.of("@file"))))
        .containsExactly("--password ***");
  }

  @Test
  void noSecretReachesTheTraceOrTheReport() throws IOException {
    String outputs = "trace(dir=" + dir + "),report(format=json,output=" + dir + "/times.json)";
    ProfileConfig config = ProfileConfig.parse(outputs + ",metadata(token='hush,1', tile=64)");
    RankInfo rank = new RankInfo(0, 1, 1, "local", "test", "", List.of("--password", "hush-2"));
    System.setProperty("secrets-test.api.key", "hush-3");
    Recorder recorder;
    try {
      recorder = Runs.start(config, rank, RunId.reserve(config, rank));
    } finally {
      System.clearProperty("secrets-test.api.key");
    }
    Runs.sessionOf(recorder).startServices();
    Runs.sessionOf(recorder).bindThread();
    Profiler.metadata("API key", "hush-4");
    Profiler.metadata("login", "me with hush-2");
    try (Span span = Region.named("connect").enter()) {
      Profiler.mark("logged in with hush-2");
      span.value("sent", "me and hush-3");
      span.value("credential", "hush-5");
      span.value("url", "ftp://me:hush-6@host");
    }
    recorder.note(NoteKind.FAILURE, "hush-2 or hush-3 is wrong at TokenReader.java:12");
    recorder.note(NoteKind.FAILURE, "no driver for jdbc:pg://db/a?user=b&password=hush-7 here");
    Runs.sessionOf(recorder).finishServices();
    Runs.finish(recorder);

    for (String file : List.of("trace.tlt", "times.json")) {
      assertThat(Files.readString(dir.resolve(file), StandardCharsets.ISO_8859_1))
          .contains("connect")
          .doesNotContain("hush");
    }
    try (Trace trace = Trace.open(dir)) {
      assertThat(trace.metadata()).containsEntry("tile", "64").containsEntry("token", "***");
      assertThat(trace.ranks().get(0).setup().get("profile"))
          .endsWith("metadata(token='***', tile=64)");
      assertThat(trace.notes().get(0).text())
          .isEqualTo("*** or *** is wrong at TokenReader.java:12");
      assertThat(trace.notes().get(1).text()).endsWith("?user=b&password=*** here");
    }
  }

  @Test
  void aSpoolIsPrivateToItsUser() throws IOException {
    Recorder recorder = Runs.start(dir, "trace(dir=DIR/run,spool=DIR/spool)");
    Path spool = dir.resolve("spool").resolve(Runs.files(dir.resolve("spool")).get(0));
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(spool)))
        .isEqualTo("rwx------");
    Runs.finish(recorder);
  }
}
