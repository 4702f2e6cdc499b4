package io.skerry.server.store;

import io.skerry.api.Credentials;
import io.skerry.api.StoreException;
import io.skerry.api.gateway.Facts;
import io.skerry.server.access.Access;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.spi.LoggingEventBuilder;

/** Writes the audit trail: who asked for which administrative change, from where, and what came of it. */
public final class Audit {
    private static final Logger TRAIL = LoggerFactory.getLogger("skerry.audit");

    /** The many small steps of a backup or a restore, whose start and end are recorded. */
    private static final Set<String> STEPS = Set.of("repositoryKey", "renewHolds", "release", "readRows", "readPack",
            "checkRestore", "reserve", "writeRows", "writePack");

    /** Calls that change nothing, beside those whose names start with {@code list}. */
    private static final Set<String> READS = Set.of("status", "nfsServers", "locate", "get", "fileDefaults", "option",
            "hasPublicPolicy");

    /** The leading arguments that are recorded. Any other might be a secret, so a call not named here shows none. */
    private static final Map<String, List<String>> ARGUMENTS = Map.ofEntries(
            shows("createTenant", "tenant"),
            shows("destroyTenant", "tenant"),
            shows("rotateTenantKey", "tenant"),
            shows("createNamedKey", "tenant", "name"),
            shows("createKey", "tenant", "terms"),
            shows("changeKey", "key", "terms"),
            shows("deleteKey", "key"),
            shows("addExport", "export"),
            shows("removeExports", "bucket", "network"),
            shows("drainNode", "node"),
            shows("resumeNode", "node"),
            shows("removeNode", "node", "force"),
            shows("moveBucket", "bucket", "shard"),
            shows("hold", "backup", "bucket"),
            shows("beginRestore", "backup"),
            shows("create", "bucket", "settings"),
            shows("change", "bucket", "protection", "deviceClass"),
            shows("setFileDefaults", "bucket", "defaults"),
            shows("setOption", "bucket", "option", "value"),
            shows("delete", "bucket"));

    private final String accessKey;
    private final Facts facts;

    /** The access key is empty for an anonymous caller. */
    public Audit(String accessKey, Facts facts) {
        this.accessKey = accessKey;
        this.facts = facts;
    }

    Audit(Access access) {
        this(access.principal().accessKey(), access.facts());
    }

    /** Records every call that is not known to be a read, so a new one cannot be forgotten. */
    public <T> T watch(Class<T> type, String prefix, T target) {
        if (!TRAIL.isInfoEnabled()) {
            return target;
        }
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[]{type}, (_, method, arguments) -> {
            boolean changes = method.getDeclaringClass() != Object.class && !method.getName().startsWith("list")
                    && !READS.contains(method.getName()) && !STEPS.contains(method.getName());
            Object result = null;
            Throwable failure = null;
            try {
                result = method.invoke(target, arguments);
                return result;
            } catch (InvocationTargetException e) {
                failure = Objects.requireNonNullElse(e.getCause(), e);
                throw failure;
            } finally {
                if (changes) {
                    record(prefix + method.getName(), subjectOf(method, arguments, result), failure);
                }
            }
        }));
    }

    <T> T of(String action, Map<String, ?> subject, Supplier<T> change) {
        try {
            T result = change.get();
            record(action, subject, null);
            return result;
        } catch (RuntimeException e) {
            record(action, subject, e);
            throw e;
        }
    }

    void record(String action, Map<String, ?> subject, @Nullable Throwable failure) {
        // Strangers must not be able to fill the disk, but what a policy lets them change is recorded.
        if (!TRAIL.isInfoEnabled() || (failure != null && accessKey.isEmpty())) {
            return;
        }
        LoggingEventBuilder entry = TRAIL.atInfo()
                .addKeyValue("accessKey", accessKey.isEmpty() ? "anonymous" : accessKey)
                .addKeyValue("from", facts.get("aws:sourceip")).addKeyValue("protocol", facts.get(Facts.PROTOCOL))
                .addKeyValue("request", facts.get(Facts.REQUEST)).addKeyValue("outcome", outcomeOf(failure));
        for (Map.Entry<String, ?> each : subject.entrySet()) {
            entry = entry.addKeyValue(each.getKey(), each.getValue());
        }
        entry.log(action);
    }

    /** What a bypass of governance is about. */
    static Map<String, @Nullable Object> object(String bucket, String key, @Nullable String version) {
        Map<String, @Nullable Object> subject = new LinkedHashMap<>();
        subject.put("bucket", bucket);
        subject.put("object", key);
        subject.put("version", version);
        return subject;
    }

    private static Map<String, ?> subjectOf(Method method, Object @Nullable [] arguments, @Nullable Object result) {
        Map<String, Object> subject = new LinkedHashMap<>();
        List<String> names = ARGUMENTS.getOrDefault(method.getName(), List.of());
        for (int at = 0; arguments != null && at < Math.min(names.size(), arguments.length); at++) {
            subject.put(names.get(at), Objects.requireNonNullElse(arguments[at], "none"));
        }
        if (result instanceof Credentials made) {
            subject.put("key", made.accessKey());
        }
        return subject;
    }

    private static String outcomeOf(@Nullable Throwable failure) {
        return switch (failure) {
            case null -> "OK";
            case StoreException refused -> refused.refusal().name();
            default -> "FAILED";
        };
    }

    private static Map.Entry<String, List<String>> shows(String call, String... arguments) {
        return Map.entry(call, List.of(arguments));
    }
}
