package dev.inlet.it;

import static com.tngtech.archunit.base.DescribedPredicate.alwaysTrue;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.type;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.inlet.sources.option.Secrets;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.jar.JarFile;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The module rules of docs/internals/architecture.md, and the rule that each package-info states.
 */
class ArchitectureTest {
  private static final Path ROOT = Path.of("..");
  private static final List<String> MODULES =
      List.of(
          "errors",
          "parser-extension",
          "runtime-sources",
          "sql-functions",
          "catalog",
          "refresh",
          "session",
          "app");
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .importPaths(
              MODULES.stream()
                  .map(
                      module ->
                          ROOT.resolve(module)
                              .resolve("target/classes")
                              .toAbsolutePath()
                              .normalize())
                  .toList());

  @ParameterizedTest
  @CsvSource({
    "errors, errors",
    "parser, parser errors",
    "sources, sources errors",
    "functions, functions parser sources errors",
    "catalog, catalog errors",
    "refresh, refresh catalog sources errors",
    "session, session parser functions sources catalog refresh errors"
  })
  void aModuleUsesOnlyThoseBelowIt(String module, String allowed) {
    classes()
        .that()
        .resideInAPackage(packageOf(module))
        .should()
        .onlyDependOnClassesThat(
            resideOutsideOfPackage("dev.inlet..").or(resideInAnyPackage(packagesOf(allowed))))
        .check(PRODUCT);
  }

  @Test
  void theCommandGoesThroughTheSession() {
    classes()
        .that()
        .resideInAPackage(packageOf("app"))
        .should()
        .onlyDependOnClassesThat(
            resideOutsideOfPackage("dev.inlet..")
                .or(resideInAnyPackage(packagesOf("app session errors")))
                .or(type(Secrets.class)))
        .check(PRODUCT);
  }

  @Test
  void calciteStaysInThePlanningModules() {
    noClasses()
        .that()
        .resideOutsideOfPackages(packagesOf("parser functions session"))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "org.apache.calcite..",
            "org.apache.flink.sql.parser..",
            "org.apache.flink.table.planner..")
        .check(PRODUCT);
  }

  @Test
  void aPackageUsesOnlyWhatItsPackageInfoAllows() throws IOException {
    for (String name :
        PRODUCT.stream().map(JavaClass::getPackageName).collect(Collectors.toSet())) {
      String module = name.split("\\.", -1)[2];
      String[] allowed =
          Stream.concat(Stream.of(name), mayUse(name).map(each -> "dev.inlet." + each))
              .toArray(String[]::new);
      classes()
          .that()
          .resideInAPackage(name)
          .should()
          .onlyDependOnClassesThat(
              resideOutsideOfPackage(packageOf(module)).or(resideInAnyPackage(allowed)))
          .check(PRODUCT);
    }
  }

  private static Stream<String> mayUse(String packageName) throws IOException {
    Path info =
        MODULES.stream()
            .map(
                module ->
                    ROOT.resolve(
                        module
                            + "/src/main/java/"
                            + packageName.replace('.', '/')
                            + "/package-info.java"))
            .filter(Files::exists)
            .findAny()
            .orElseThrow(() -> new AssertionError(packageName + " has no package-info"));
    String names = Files.readString(info).replaceAll("(?s).*May use:(.*?)\\.\\s+\\*/.*", "$1");
    return names.contains("no other")
        ? Stream.empty()
        : Stream.of(names.replaceAll("[\\s*]", "").split(",", -1));
  }

  /** The API's own package and its implementation need each other. */
  @Test
  void packagesFormNoCycle() {
    slices()
        .matching("dev.inlet.(**)")
        .should()
        .beFreeOfCycles()
        .ignoreDependency(resideInAPackage("dev.inlet.session"), alwaysTrue())
        .check(PRODUCT);
  }

  @ParameterizedTest
  @CsvSource({
    "sources.pulsar, org.apache.pulsar..",
    "sources.mns, com.aliyun..",
    "sources.kafka, org.apache.kafka..",
    "refresh.follow, none"
  })
  void nothingOutsideASourceUsesItOrItsClient(String source, String client) {
    noClasses()
        .that()
        .resideOutsideOfPackage(packageOf(source))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(packageOf(source), client)
        .check(PRODUCT);
  }

  @Test
  void onlyAdaptersReachIntoDependencies() {
    noClasses()
        .that()
        .resideOutsideOfPackages(
            packagesOf("sources.flink sources.pulsar.client sources.generic.kafka catalog.paimon"))
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(Field.class, Method.class)
        .orShould()
        .callMethod(StreamNode.class, "setOperatorFactory", StreamOperatorFactory.class)
        .check(PRODUCT);
  }

  /** So none shadows a class of org.apache, and none escapes the rules above. */
  @Test
  void everyClassIsInAModulesPackage() {
    classes()
        .should()
        .resideInAnyPackage(
            packagesOf("errors parser sources functions catalog refresh session app"))
        .check(PRODUCT);
  }

  @Test
  void theProductsClassPathHoldsNoBroker() throws IOException {
    String classPath = Files.readString(ROOT.resolve("app/target/classpath.txt")).strip();
    assertThat(classPath)
        .contains("pulsar-client")
        .doesNotContain("inlet-sandbox", "pulsar-broker");
    for (String entry : classPath.split(File.pathSeparator, -1)) {
      try (JarFile jar = new JarFile(entry)) {
        assertThat(jar.stream().map(ZipEntry::getName))
            .as(entry)
            .noneMatch(
                name ->
                    name.startsWith("dev/inlet/sandbox/")
                        || name.startsWith("org/apache/pulsar/broker/"));
      }
    }
  }

  private static String packageOf(String module) {
    return "dev.inlet." + module + "..";
  }

  private static String[] packagesOf(String modules) {
    return Arrays.stream(modules.split(" ", -1))
        .map(ArchitectureTest::packageOf)
        .toArray(String[]::new);
  }
}
