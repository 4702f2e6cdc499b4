package io.skerry.server.simulation;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import io.skerry.api.Limits;
import io.skerry.server.crypto.Sealer;
import io.skerry.server.kv.MemoryDb;
import io.skerry.server.namespace.Content;
import io.skerry.server.namespace.ShardCommand;
import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeModel;
import java.lang.classfile.instruction.ConstantInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.DynamicCallSiteDesc;
import java.lang.constant.MethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Loads the server's own classes as a scale model: their calls for time, threads and randomness go to {@link StandIns},
 * their devices' indexes are {@link MemoryDb}s, and some sizes are shrunk, so that a hundred bytes are cut, coded and
 * staged as megabytes are. Nothing else in them changes.
 */
final class ModelLoader extends ClassLoader {
    private static final String SERVER = "io.skerry.server.";
    private static final String SIMULATION = SERVER + "simulation.";
    private static final ClassDesc STAND_INS = ClassDesc.of(SIMULATION + "StandIns");
    private static final Pattern REAL_TIME = Pattern
            .compile("TimeUnit;\\)|;(sleep|currentTimeMillis|now|parkUntil)\\(|Random;next");

    private static final List<Scale> SCALES = List.of(
            new Scale("(blob|cluster|crypto|files|pieces|store)\\..*", Sealer.FRAME_BYTES, Sizes.FRAME),
            new Scale("(blob|cluster|crypto|files|pieces|store)\\..*", Sealer.SEALED_FRAME_BYTES,
                    Sizes.FRAME + Sealer.TAG_BYTES),
            new Scale("store.BodyWriter", 64, Sizes.CHUNK / Sizes.FRAME),
            new Scale("store.BodyWriter|files.(Patcher|LocalContents)", Content.Inline.MAX_BYTES, Sizes.INLINE),
            new Scale("store.Assembly", Limits.MIN_PART_BYTES, 1),
            new Scale("store.Shard", ShardCommand.MAX_KEYS, 1),
            // The commands in a log entry.
            new Scale("raft.Proposer", 1024, 2),
            // The rows in a page of a move, and in a step of reaping.
            new Scale("namespace.RowPage", 2048, 24),
            new Scale("namespace.Reaping", 512, 8),
            // What a tiny chunk is, and how much waste has a file defragmented.
            new Scale("namespace.Fragments", 16 << 10, Sizes.FRAME),
            new Scale("namespace.Fragments", 4 << 10, Sizes.FRAME / 4),
            new Scale("namespace.Fragments", 256 << 10, Sizes.FRAME / 2),
            // The seconds for which a copy of the control state is trusted.
            new Scale("cluster.Mirror", 5, 1),
            // The most shards, a device's idle tick in milliseconds, and the stripes of the write buffer.
            new Scale("cluster.VoterPlan", 512, World.SHARDS),
            new Scale("blob.Housekeeper", 100, 900),
            new Scale("files.WriteBuffer", 4096, 16));

    private final ClassFile classFile = ClassFile
            .of(ClassFile.ClassHierarchyResolverOption.of(ClassHierarchyResolver.ofResourceParsing(this).cached()));
    /** By the owner, name and parameters of the method that each stands in for. */
    private final Map<String, MethodTypeDesc> standIns = new HashMap<>();

    /** The model's sizes in bytes. */
    static final class Sizes {
        static final int INLINE = 16;
        static final int FRAME = 32;
        static final int CHUNK = 3 * FRAME;

        private Sizes() {}
    }

    /** The compiler has copied constants to where they are used, so they are found by value, in the classes named. */
    private record Scale(Pattern classes, long real, long model) {
        Scale(String classes, long real, long model) {
            this(Pattern.compile("(" + classes + ")(\\$.*)?"), real, model);
        }
    }

    ModelLoader() {
        super(ModelLoader.class.getClassLoader());
        for (Method method : StandIns.class.getMethods()) {
            StandIns.For original = method.getAnnotation(StandIns.For.class);
            if (original != null) {
                MethodTypeDesc type = MethodType.methodType(method.getReturnType(), method.getParameterTypes())
                        .describeConstable().orElseThrow();
                for (Class<?> owner : original.value()) {
                    standIns.put(keyOf(ClassDesc.of(owner.getName()), method.getName(),
                            original.isStatic() ? type : type.dropParameterTypes(0, 1)), type);
                }
            }
        }
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith(SERVER)) {
            return super.loadClass(name, resolve);
        }
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) {
            return loaded;
        }
        try (InputStream in = getResourceAsStream(name.replace('.', '/') + ".class")) {
            if (in == null) {
                throw new ClassNotFoundException(name);
            }
            byte[] bytes = name.startsWith(SIMULATION)
                    ? in.readAllBytes()
                    : rewrite(name.substring(SERVER.length()), in.readAllBytes());
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    private byte[] rewrite(String name, byte[] original) {
        List<Scale> scales = SCALES.stream().filter(scale -> scale.classes().matcher(name).matches()).toList();
        // The two names are equally long, so nothing else in the class file moves.
        byte[] bytes = name.startsWith("blob.")
                ? new String(original, ISO_8859_1).replace("kv/Database", "kv/MemoryDb").getBytes(ISO_8859_1)
                : original;
        return classFile.transformClass(classFile.parse(bytes), ClassTransform.transformingMethodBodies(
                method -> method.code().stream().flatMap(CodeModel::elementStream)
                        .anyMatch(element -> replacementOf(element, scales) != null),
                (code, element) -> requireNonNullElse(replacementOf(element, scales), same -> same.with(element))
                        .accept(code)));
    }

    /** Null for an instruction that stays. */
    private Consumer<CodeBuilder> replacementOf(CodeElement element, List<Scale> scales) {
        return switch (element) {
            case ConstantInstruction constant -> scaled(constant.constantValue(), scales);
            case InvokeInstruction call -> redirected(call);
            case InvokeDynamicInstruction lambda -> redirected(lambda);
            default -> null;
        };
    }

    private static Consumer<CodeBuilder> scaled(ConstantDesc value, List<Scale> scales) {
        for (Scale scale : scales) {
            if (value instanceof Integer number && number == scale.real()) {
                return code -> code.loadConstant((int) scale.model());
            }
            if (value instanceof Long number && number == scale.real()) {
                return code -> code.loadConstant(scale.model());
            }
        }
        return null;
    }

    private Consumer<CodeBuilder> redirected(InvokeInstruction call) {
        String name = call.name().stringValue();
        String key = keyOf(call.owner().asSymbol(), name, call.typeSymbol());
        MethodTypeDesc standIn = standIns.get(key);
        if (standIn != null) {
            return code -> code.invokestatic(STAND_INS, name, standIn);
        }
        boolean usesRealTime = key.startsWith("Ljava/") && REAL_TIME.matcher(key).find();
        return !usesRealTime
                ? null
                : code -> code.loadConstant(key).invokestatic(STAND_INS, "unsimulated",
                        MethodTypeDesc.of(ConstantDescs.CD_void, ConstantDescs.CD_String)).with(call);
    }

    /** For a method reference. */
    private Consumer<CodeBuilder> redirected(InvokeDynamicInstruction lambda) {
        if (lambda.bootstrapArgs().size() != 3
                || !(lambda.bootstrapArgs().get(1) instanceof DirectMethodHandleDesc target)
                || !target.lookupDescriptor().startsWith("(")) {
            return null;
        }
        MethodTypeDesc standIn = standIns
                .get(keyOf(target.owner(), target.methodName(),
                        MethodTypeDesc.ofDescriptor(target.lookupDescriptor())));
        return standIn == null
                ? null
                : code -> code.invokedynamic(DynamicCallSiteDesc.of(lambda.bootstrapMethod(),
                        lambda.name().stringValue(), lambda.typeSymbol(), lambda.bootstrapArgs().getFirst(),
                        MethodHandleDesc.ofMethod(DirectMethodHandleDesc.Kind.STATIC, STAND_INS, target.methodName(),
                                standIn),
                        lambda.bootstrapArgs().getLast()));
    }

    private static String keyOf(ClassDesc owner, String method, MethodTypeDesc type) {
        return owner.descriptorString() + method + type.changeReturnType(ConstantDescs.CD_void).descriptorString();
    }
}
