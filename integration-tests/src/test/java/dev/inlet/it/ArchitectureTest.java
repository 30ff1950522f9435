package dev.inlet.it;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.type;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.inlet.sources.Secrets;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The module rules of docs/architecture.md. */
class ArchitectureTest {
  private static final Path ROOT = Path.of("..");
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .importPaths(
              Stream.of(
                      "errors",
                      "parser-extension",
                      "runtime-sources",
                      "sql-functions",
                      "catalog",
                      "refresh",
                      "session",
                      "app")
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
  void onlyThePulsarSourceUsesPulsar() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.inlet.sources.pulsar..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.apache.pulsar..")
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
