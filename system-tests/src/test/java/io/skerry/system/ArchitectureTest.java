package io.skerry.system;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.security.SecureRandom;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the arrows of docs/architecture.md. */
class ArchitectureTest {
    private static final JavaClasses SKERRY = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location -> !location.contains("-tests.jar"))
            .importPackages("io.skerry");

    /** A package of the server knows only those in the layers below its own. */
    private static final List<List<String>> SERVER_LAYERS = List.of(
            List.of("node"),
            List.of("upkeep", "endpoint", "files"),
            List.of("store"),
            List.of("pieces"),
            List.of("cluster"),
            List.of("control", "namespace", "access"),
            List.of("raft", "blob", "erasure", "crypto", "hash"),
            List.of("fabric", "kv", "disk"),
            List.of("codec", "platform"));

    private static final String[] STATE_MACHINES = {"io.skerry.server.control..", "io.skerry.server.namespace.."};
    private static final Pattern UNREPEATABLE_CALL = Pattern.compile(
            "java\\.lang\\.System\\.(currentTimeMillis|nanoTime)\\(.*|java\\.time\\.\\w+\\.now\\(.*|.*\\.random\\w*\\(.*");

    @ParameterizedTest(name = "{0} may use [{1}]")
    @CsvSource({"api, api", "client, api", "sdk, api client", "s3, api", "nfs, api", "fuse, api", "console, api",
            "server, api client.wire",
            "cli, api client sdk server s3 nfs fuse console"})
    void aModuleUsesOnlyThoseBeneathIt(String module, String allowed) {
        assertUsesOnly("io.skerry", module, List.of(allowed.split(" ")));
    }

    @Test
    void aServerPackageUsesOnlyLowerLayers() {
        List<String> lower = new ArrayList<>();
        for (List<String> layer : SERVER_LAYERS.reversed()) {
            layer.forEach(name -> assertUsesOnly("io.skerry.server", name, lower));
            lower.addAll(layer);
        }
        classes().that().resideInAPackage("io.skerry.server..")
                .should().resideInAnyPackage(packages("io.skerry.server", lower)).check(SKERRY);
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("io.skerry.(**)").should().beFreeOfCycles().check(SKERRY);
    }

    @Test
    void stateMachinesKnowNoRatisRocksDbThreadsClocksOrChance() {
        noClasses().that().resideInAnyPackage(STATE_MACHINES)
                .should().dependOnClassesThat()
                .resideInAnyPackage("org.apache.ratis..", "org.rocksdb..", "java.util.concurrent..", "java.util.random")
                .orShould().dependOnClassesThat()
                .belongToAnyOf(Thread.class, java.time.Clock.class, InstantSource.class, Random.class,
                        SecureRandom.class, SplittableRandom.class)
                .orShould().callMethodWhere(DescribedPredicate.describe("reads a clock or draws a random value",
                        call -> UNREPEATABLE_CALL.matcher(call.getTarget().getFullName()).matches()))
                .check(SKERRY);
    }

    private static void assertUsesOnly(String parent, String name, List<String> allowed) {
        String own = parent + "." + name + "..";
        DescribedPredicate<JavaClass> forbidden = resideInAnyPackage(parent + "..")
                .and(DescribedPredicate.not(resideInAnyPackage(own).or(resideInAnyPackage(packages(parent, allowed)))));
        noClasses().that().resideInAPackage(own).should().dependOnClassesThat(forbidden).check(SKERRY);
    }

    private static String[] packages(String parent, List<String> names) {
        return names.stream().map(name -> parent + "." + name + "..").toArray(String[]::new);
    }
}
