package dev.tasklight.system;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noFields;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import dev.tasklight.comm.internal.transport.Transport;
import dev.tasklight.profile.internal.record.ThreadRecorder;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final String MESSAGE = "dev.tasklight.comm.internal.message.";
  private static final String TRANSPORTS = "dev.tasklight.comm.internal.transport..";

  /** For each module, the packages of other modules that it may use, below dev.tasklight. */
  private static final Map<String, String> DOORS =
      Map.of(
          "trace", "",
          "profile", "trace trace.internal.format trace.internal.merge trace.internal.support",
          "analysis", "trace trace.internal.format trace.internal.merge trace.internal.support",
          "comm", "trace trace.internal.support profile.internal.record",
          "runtime",
              """
              trace trace.internal.support profile profile.internal.record profile.internal.lifecycle
              comm.internal.message comm.internal.collective comm.internal.failure comm.internal.clock
              comm.internal.wire comm.internal.launch comm.internal.transport
              profile.internal.control profile.internal.measure""",
          "workloads", "runtime profile trace.internal.support",
          "cli",
              """
              analysis workloads runtime trace trace.internal.merge trace.internal.support profile
              profile.internal.control comm.internal.launch comm.internal.transport""");

  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.tasklight");

  @Test
  void sendMsgIsTheOnlyWayOutOfARank() {
    String transport = Transport.class.getName();
    assertThat(callersOf(transport, "trySend"))
        .containsOnly("Outbox.sendLeaving", "FrameQueue.trySend");
    assertThat(callersOf(transport, "trySendBlock")).containsOnly("FrameQueue.trySend");
    assertThat(callersOf(transport, "trySendAtOnce")).containsOnly("Outbox.trySendAtOnce");
    assertThat(callersOf(MESSAGE + "FrameQueue", "transmit")).containsOnly("Outbox.transmit");
    assertThat(callersOf(MESSAGE + "Outbox", "addSmall")).containsOnly("Messenger.enqueue");
    assertThat(callersOf(MESSAGE + "Outbox", "announce")).containsOnly("Messenger.enqueue");
    assertThat(callersOf(MESSAGE + "Messenger", "enqueue")).containsOnly("Messenger.sendMsg");
    assertThat(callersOf(MESSAGE + "Messenger", "addPieces")).containsOnly("Messenger.sendMsg");
    assertThat(callersOf(MESSAGE + "Messenger", "count")).containsOnly("Messenger.enqueue");
    assertThat(callersOf(ThreadRecorder.class.getName(), "messageSent"))
        .containsOnly("Messenger.count");
  }

  @Test
  void theInboxIsTheOnlyWayIn() {
    assertThat(callersOf(Transport.class.getName(), "poll")).containsOnly("Inbox.poll");
    assertThat(callersOf(MESSAGE + "Dispatcher", "dispatch")).containsOnly("Inbox.receiveMsg");
    assertThat(callersOf(ThreadRecorder.class.getName(), "messageReceived"))
        .containsOnly("Inbox.receiveMsg");
  }

  @Test
  void noOtherPartOfARankCanReachTheNetwork() {
    noClasses()
        .that(
            resideInAnyPackage(
                "dev.tasklight",
                "dev.tasklight.internal..",
                "dev.tasklight.comm..",
                "dev.tasklight.profile.."))
        .and()
        .resideOutsideOfPackages(TRANSPORTS, "dev.tasklight.comm.internal.launch..")
        .should()
        .dependOnClassesThat()
        .haveNameMatching("(io\\.netty|com\\.sun\\.jna)\\..*|java\\..*(Socket|Datagram).*")
        .check(PRODUCT);
  }

  @Test
  void transportsKnowNothingOfMessagesOrTracing() {
    noClasses()
        .that()
        .resideInAPackage(TRANSPORTS)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(MESSAGE + ".", "dev.tasklight.profile..", "dev.tasklight.trace")
        .check(PRODUCT);
  }

  @Test
  void aModuleUsesAnotherOnlyThroughItsDoors() {
    Stream<String> trespasses =
        PRODUCT.stream()
            .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
            .filter(
                use ->
                    !isAllowed(use.getOriginClass(), use.getTargetClass().getBaseComponentType()))
            .map(use -> use.getOriginClass().getName() + " uses " + use.getTargetClass().getName());
    assertThat(trespasses.distinct()).isEmpty();
  }

  @Test
  void noInternalPackagesFormACycle() {
    SliceAssignment internalPackages =
        new SliceAssignment() {
          @Override
          public SliceIdentifier getIdentifierOf(JavaClass type) {
            return moduleOf(type) != null && type.getPackageName().contains(".internal")
                ? SliceIdentifier.of(type.getPackageName())
                : SliceIdentifier.ignore();
          }

          @Override
          public String getDescription() {
            return "internal packages";
          }
        };
    slices().assignedFrom(internalPackages).should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void noStateOfARankIsStatic() {
    noFields()
        .that()
        .areStatic()
        .and()
        .areDeclaredInClassesThat()
        .resideInAnyPackage(
            "dev.tasklight",
            "dev.tasklight.internal..",
            MESSAGE + ".",
            "dev.tasklight.comm.internal.collective..")
        .should()
        .notBeFinal()
        .check(PRODUCT);
  }

  private static boolean isAllowed(JavaClass user, JavaClass used) {
    String from = moduleOf(user);
    String to = moduleOf(used);
    if (from == null || to == null || from.equals(to)) {
      return true;
    }
    String name = used.getPackageName();
    String door =
        name.equals("dev.tasklight") ? "runtime" : name.substring("dev.tasklight.".length());
    return List.of(DOORS.get(from).split("\\s+")).contains(door);
  }

  /** Returns null for a class of the JDK, a library or the tests. */
  private static String moduleOf(JavaClass type) {
    String[] parts = type.getPackageName().split("\\.");
    if (!type.getName().startsWith("dev.tasklight.")
        || type.getName().startsWith("dev.tasklight.testing.")) {
      return null;
    }
    return parts.length == 2 || parts[2].equals("internal") ? "runtime" : parts[2];
  }

  /** Those outside the transports that call a method of the type or a subtype, or refer to it. */
  private static Set<String> callersOf(String type, String method) {
    return PRODUCT.stream()
        .filter(resideInAnyPackage(TRANSPORTS).negate())
        .flatMap(caller -> caller.getAccessesFromSelf().stream())
        .filter(
            access ->
                access.getName().equals(method) && access.getTargetOwner().isAssignableTo(type))
        .map(access -> access.getOriginOwner().getSimpleName() + "." + access.getOrigin().getName())
        .collect(Collectors.toSet());
  }
}
