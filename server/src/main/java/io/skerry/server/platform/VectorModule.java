package io.skerry.server.platform;

import static java.util.Objects.requireNonNullElse;

import java.lang.management.ManagementFactory;
import org.slf4j.LoggerFactory;

/**
 * Finds the Vector API. A JVM that is started with {@code --add-modules=jdk.incubator.vector} prints a warning and
 * cannot use the linked classes of its ahead-of-time cache. So the launcher instead passes
 * {@code --add-exports=java.base/jdk.internal.module=ALL-UNNAMED}, which lets the module be added when it is first
 * needed, in the way that the JVM adds its own agents' modules.
 */
public final class VectorModule {
    private static final String NAME = "jdk.incubator.vector";

    public static final boolean PRESENT = ModuleLayer.boot().findModule(NAME).isPresent() || load();

    private VectorModule() {}

    private static boolean load() {
        // The JVM cannot write an ahead-of-time cache after a training run that added a module.
        if (ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .anyMatch(flag -> flag.startsWith("-XX:AOTCacheOutput"))) {
            return false;
        }
        try {
            Class.forName("jdk.internal.module.Modules").getMethod("loadModule", String.class).invoke(null, NAME);
            return true;
        } catch (ReflectiveOperationException e) {
            LoggerFactory.getLogger(VectorModule.class).warn(
                    "Erasure coding and MD5 are slow without the module {}: {}", NAME,
                    requireNonNullElse(e.getCause(), e).toString());
            return false;
        }
    }
}
