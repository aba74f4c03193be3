package dev.tasklight.cli;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noFields;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.tasklight.comm.internal.transport.Transport;
import dev.tasklight.profile.internal.record.ThreadRecorder;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final String MESSAGE = "dev.tasklight.comm.internal.message.";
  private static final String TRANSPORTS = "dev.tasklight.comm.internal.transport..";

  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.tasklight");

  @Test
  void sendMsgIsTheOnlyWayOutOfARank() {
    assertThat(callersOf(Transport.class.getName(), "trySend")).containsOnly("Outbox.transmit");
    assertThat(callersOf(MESSAGE + "Outbox", "enqueue")).containsOnly("Outbox.add");
    assertThat(callersOf(MESSAGE + "Outbox", "add")).containsOnly("Messenger.sendMsg");
    assertThat(callersOf(ThreadRecorder.class.getName(), "messageSent"))
        .containsOnly("Messenger.sendMsg");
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
        .resideInAnyPackage(MESSAGE + ".", "dev.tasklight.profile..", "dev.tasklight.trace..")
        .check(PRODUCT);
  }

  @Test
  void modulesDependOneWay() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("trace")
        .definedBy("dev.tasklight.trace..")
        .layer("recorder")
        .definedBy("dev.tasklight.profile..")
        .layer("analysis")
        .definedBy("dev.tasklight.analysis..")
        .layer("comm")
        .definedBy("dev.tasklight.comm..")
        .layer("runtime")
        .definedBy("dev.tasklight", "dev.tasklight.internal..")
        .whereLayer("trace")
        .mayNotAccessAnyLayer()
        .whereLayer("recorder")
        .mayOnlyAccessLayers("trace")
        .whereLayer("analysis")
        .mayOnlyAccessLayers("trace")
        .whereLayer("comm")
        .mayOnlyAccessLayers("recorder", "trace")
        .whereLayer("runtime")
        .mayOnlyAccessLayers("comm", "recorder", "trace")
        .check(PRODUCT);
  }

  @Test
  void thePackagesOfTheRuntimeAndOfCommHaveNoCycles() {
    slices().matching("dev.tasklight.internal.(*)..").should().beFreeOfCycles().check(PRODUCT);
    slices().matching("dev.tasklight.comm.internal.(*)..").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void theBundledProgramsUseOnlyThePublicApi() {
    classes()
        .that()
        .resideInAPackage("dev.tasklight.workloads..")
        .should()
        .onlyDependOnClassesThat(
            resideInAnyPackage("dev.tasklight", "dev.tasklight.profile", "dev.tasklight.workloads..")
                .or(resideInAnyPackage("dev.tasklight..").negate()))
        .check(PRODUCT);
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
