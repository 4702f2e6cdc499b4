package io.skerry.server.endpoint;

import static io.skerry.client.wire.Operation.ABORT_UPLOAD;
import static io.skerry.client.wire.Operation.ADD_EXPORT;
import static io.skerry.client.wire.Operation.APPEND;
import static io.skerry.client.wire.Operation.APPEND_OBJECT;
import static io.skerry.client.wire.Operation.BACKUP_CONTROL;
import static io.skerry.client.wire.Operation.BACKUP_HOLD;
import static io.skerry.client.wire.Operation.BACKUP_KEY;
import static io.skerry.client.wire.Operation.BACKUP_PACK;
import static io.skerry.client.wire.Operation.BACKUP_RELEASE;
import static io.skerry.client.wire.Operation.BACKUP_RENEW;
import static io.skerry.client.wire.Operation.BACKUP_ROWS;
import static io.skerry.client.wire.Operation.BEGIN_LEASE;
import static io.skerry.client.wire.Operation.CHANGE_BUCKET;
import static io.skerry.client.wire.Operation.CHANGE_KEY;
import static io.skerry.client.wire.Operation.CHANGE_OPEN;
import static io.skerry.client.wire.Operation.CLOSE_FILE;
import static io.skerry.client.wire.Operation.COMMIT;
import static io.skerry.client.wire.Operation.COMPLETE_UPLOAD;
import static io.skerry.client.wire.Operation.COPY;
import static io.skerry.client.wire.Operation.COPY_PART;
import static io.skerry.client.wire.Operation.COPY_RANGE;
import static io.skerry.client.wire.Operation.CREATE;
import static io.skerry.client.wire.Operation.CREATE_BUCKET;
import static io.skerry.client.wire.Operation.CREATE_KEY;
import static io.skerry.client.wire.Operation.CREATE_NAMED_KEY;
import static io.skerry.client.wire.Operation.CREATE_TENANT;
import static io.skerry.client.wire.Operation.CREATE_UPLOAD;
import static io.skerry.client.wire.Operation.DEALLOCATE;
import static io.skerry.client.wire.Operation.DELETE;
import static io.skerry.client.wire.Operation.DELETE_ALL;
import static io.skerry.client.wire.Operation.DELETE_BUCKET;
import static io.skerry.client.wire.Operation.DELETE_EACH;
import static io.skerry.client.wire.Operation.DELETE_KEY;
import static io.skerry.client.wire.Operation.DESTROY_TENANT;
import static io.skerry.client.wire.Operation.DRAIN_NODE;
import static io.skerry.client.wire.Operation.END_LEASE;
import static io.skerry.client.wire.Operation.END_RECLAIM;
import static io.skerry.client.wire.Operation.FENCE;
import static io.skerry.client.wire.Operation.FIND_BUCKET;
import static io.skerry.client.wire.Operation.FIND_PART;
import static io.skerry.client.wire.Operation.GET_ACL;
import static io.skerry.client.wire.Operation.GET_ATTRIBUTES;
import static io.skerry.client.wire.Operation.GET_BUCKET;
import static io.skerry.client.wire.Operation.GET_FILE_DEFAULTS;
import static io.skerry.client.wire.Operation.GET_LEGAL_HOLD;
import static io.skerry.client.wire.Operation.GET_OPTION;
import static io.skerry.client.wire.Operation.GET_RETENTION;
import static io.skerry.client.wire.Operation.GET_TAGS;
import static io.skerry.client.wire.Operation.GET_XATTR;
import static io.skerry.client.wire.Operation.HAS_PUBLIC_POLICY;
import static io.skerry.client.wire.Operation.HEAD;
import static io.skerry.client.wire.Operation.LINK;
import static io.skerry.client.wire.Operation.LIST;
import static io.skerry.client.wire.Operation.LIST_BUCKETS;
import static io.skerry.client.wire.Operation.LIST_DIRECTORY;
import static io.skerry.client.wire.Operation.LIST_EXPORTS;
import static io.skerry.client.wire.Operation.LIST_KEYS;
import static io.skerry.client.wire.Operation.LIST_NAMED_KEYS;
import static io.skerry.client.wire.Operation.LIST_PARTS;
import static io.skerry.client.wire.Operation.LIST_TENANTS;
import static io.skerry.client.wire.Operation.LIST_UPLOADS;
import static io.skerry.client.wire.Operation.LIST_VERSIONS;
import static io.skerry.client.wire.Operation.LIST_XATTRS;
import static io.skerry.client.wire.Operation.LOCATE_BUCKET;
import static io.skerry.client.wire.Operation.LOCK;
import static io.skerry.client.wire.Operation.LOOKUP;
import static io.skerry.client.wire.Operation.MAP_CLUSTER;
import static io.skerry.client.wire.Operation.MAP_FILE;
import static io.skerry.client.wire.Operation.MOVE_BUCKET;
import static io.skerry.client.wire.Operation.NFS_SERVERS;
import static io.skerry.client.wire.Operation.OPEN;
import static io.skerry.client.wire.Operation.OPEN_FILE;
import static io.skerry.client.wire.Operation.PUT;
import static io.skerry.client.wire.Operation.PUT_PART;
import static io.skerry.client.wire.Operation.READ;
import static io.skerry.client.wire.Operation.READ_LINK;
import static io.skerry.client.wire.Operation.RECALL;
import static io.skerry.client.wire.Operation.REMOVE;
import static io.skerry.client.wire.Operation.REMOVE_EXPORTS;
import static io.skerry.client.wire.Operation.REMOVE_NODE;
import static io.skerry.client.wire.Operation.REMOVE_XATTR;
import static io.skerry.client.wire.Operation.RENAME;
import static io.skerry.client.wire.Operation.RENAME_OBJECT;
import static io.skerry.client.wire.Operation.RENEW_LEASE;
import static io.skerry.client.wire.Operation.RESTORE_BEGIN;
import static io.skerry.client.wire.Operation.RESTORE_CHECK;
import static io.skerry.client.wire.Operation.RESTORE_END;
import static io.skerry.client.wire.Operation.RESTORE_PACK;
import static io.skerry.client.wire.Operation.RESTORE_PUBLISH;
import static io.skerry.client.wire.Operation.RESTORE_RESERVE;
import static io.skerry.client.wire.Operation.RESTORE_ROWS;
import static io.skerry.client.wire.Operation.RESUME_NODE;
import static io.skerry.client.wire.Operation.ROTATE_CLUSTER_SECRET;
import static io.skerry.client.wire.Operation.ROTATE_MASTER_KEY;
import static io.skerry.client.wire.Operation.ROTATE_TENANT_KEY;
import static io.skerry.client.wire.Operation.SET_ACL;
import static io.skerry.client.wire.Operation.SET_ATTRIBUTES;
import static io.skerry.client.wire.Operation.SET_FILE_DEFAULTS;
import static io.skerry.client.wire.Operation.SET_LEGAL_HOLD;
import static io.skerry.client.wire.Operation.SET_OPTION;
import static io.skerry.client.wire.Operation.SET_RETENTION;
import static io.skerry.client.wire.Operation.SET_TAGS;
import static io.skerry.client.wire.Operation.SET_XATTR;
import static io.skerry.client.wire.Operation.SPACE;
import static io.skerry.client.wire.Operation.START_SCRUB;
import static io.skerry.client.wire.Operation.STATUS;
import static io.skerry.client.wire.Operation.TEST_LOCK;
import static io.skerry.client.wire.Operation.TRANSFER;
import static io.skerry.client.wire.Operation.UNLOCK;
import static io.skerry.client.wire.Operation.WRITE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.embedded.EmbeddedChannel;
import io.skerry.api.BodyOptions;
import io.skerry.api.BucketOption;
import io.skerry.api.BucketSettings;
import io.skerry.api.Checksum;
import io.skerry.api.ChecksumAlgorithm;
import io.skerry.api.ChecksumPlan;
import io.skerry.api.ContentVersion;
import io.skerry.api.Deletion;
import io.skerry.api.DeviceClass;
import io.skerry.api.Expected;
import io.skerry.api.ListQuery;
import io.skerry.api.ObjectMetadata;
import io.skerry.api.ObjectReader;
import io.skerry.api.Precondition;
import io.skerry.api.Protection;
import io.skerry.api.Renaming;
import io.skerry.api.StoreException;
import io.skerry.api.WriteOptions;
import io.skerry.api.access.Acl;
import io.skerry.api.access.KeyTerms;
import io.skerry.api.file.Contents;
import io.skerry.api.file.Directories;
import io.skerry.api.file.Export;
import io.skerry.api.file.FileDefaults;
import io.skerry.api.file.Inodes;
import io.skerry.api.file.NewAttributes;
import io.skerry.api.file.NewFile;
import io.skerry.api.file.RangeLock;
import io.skerry.api.file.Share;
import io.skerry.api.file.Subnet;
import io.skerry.api.file.User;
import io.skerry.api.internal.Digests;
import io.skerry.api.setting.CorsRule;
import io.skerry.api.setting.Due;
import io.skerry.api.setting.LifecycleAction;
import io.skerry.api.setting.LifecycleFilter;
import io.skerry.api.setting.LifecycleRule;
import io.skerry.api.setting.ObjectLock;
import io.skerry.api.setting.Quota;
import io.skerry.api.setting.Retention;
import io.skerry.api.setting.Versioning;
import io.skerry.client.wire.Backups;
import io.skerry.client.wire.Codec;
import io.skerry.client.wire.Codecs;
import io.skerry.client.wire.FileCodecs;
import io.skerry.client.wire.Frame;
import io.skerry.client.wire.In;
import io.skerry.client.wire.ObjectCodecs;
import io.skerry.client.wire.ObjectName;
import io.skerry.client.wire.Operation;
import io.skerry.client.wire.OptionCodecs;
import io.skerry.client.wire.OptionValue;
import io.skerry.client.wire.Out;
import io.skerry.client.wire.ReaderRef;
import io.skerry.client.wire.Refusals;
import io.skerry.client.wire.RequestId;
import io.skerry.client.wire.Sealing;
import io.skerry.client.wire.SessionKeys;
import io.skerry.client.wire.TraitCodecs;
import io.skerry.client.wire.WireException;
import io.skerry.server.node.StartException;
import io.skerry.system.fuzz.Stage;
import java.io.Closeable;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.ParameterizedType;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The argument of every native operation, through its call into a real store, under the root key. It is in this
 * package to make a {@link Call} with no socket, and in this module to share the {@link Stage}.
 * <p>
 * An input is an operation, whether it names a request, and then its argument, its data and its last frame, with
 * {@link #NEXT} between them. A few words in it stand for what the fuzzer could not guess.
 */
public final class CallFuzz implements Closeable {
    private static final String NEXT = "|||";
    private static final String BUCKET = "$B";
    private static final String UPLOAD = "$U";
    private static final String BIG = "d/big";
    private static final long BUCKET_ID = 0x4255_434B_4554_4944L;
    private static final ContentVersion VERSION = new ContentVersion(0x5645_5253_494F_4E21L, 0, 0, 0);
    private static final long ROOT = 1;
    private static final long SMALL_FILE = 2;
    private static final long BIG_FILE = 4;
    private static final long LEASE = 1;
    private static final User USER = new User(0, 0, List.of(5), false);
    private static final SessionKeys KEYS = new SessionKeys("secret", new byte[0], new byte[0]);
    private static final Map<Class<?>, Codec<Object>> CODECS = new HashMap<>();

    private final Stage stage;
    private final Holders holders = new Holders();
    private final Switchboard shared;
    private final Map<String, String> meanings = new HashMap<>();
    private long bucketId;
    private long requests;

    @SuppressWarnings("unchecked") // Each is filed under its own type.
    public CallFuzz(Path folder) throws IllegalAccessException {
        stage = new Stage(folder);
        shared = new Switchboard(stage::node, new Workers("none", 0), new Budgets(), new Operations(holders),
                new NativeMetrics(new CompositeMeterRegistry()));
        for (Class<?> owner : List.of(Codecs.class, ObjectCodecs.class, TraitCodecs.class, FileCodecs.class,
                Backups.Hold.class)) {
            for (Field field : owner.getFields()) {
                if (((ParameterizedType) field.getGenericType()).getActualTypeArguments()[0] instanceof Class<?> type) {
                    CODECS.put(type, (Codec<Object>) field.get(null));
                }
            }
        }
    }

    public List<byte[]> seeds() {
        List<byte[]> seeds = Stream.of(objectSeeds(), fileSeeds(), adminSeeds()).flatMap(List::stream).toList();
        assertThat(seeds.stream().map(seed -> seed[0]).distinct()).as("operations with a seed")
                .hasSameSizeAs(Operation.class.getFields());
        return seeds;
    }

    /** A refusal by the store counts: the argument has been read by then. */
    public boolean accepts(byte[] input) throws IOException, StartException {
        if (stage.advance()) {
            learnBucket();
        }
        try {
            if (input.length >= 2) {
                call(input);
            }
            return input.length >= 2;
        } catch (WireException _) {
            return false;
        }
    }

    @Override
    public void close() throws IOException {
        holders.close();
        stage.close();
    }

    private static List<byte[]> objectSeeds() {
        ObjectName name = new ObjectName(Stage.KEY, "null");
        ReaderRef reader = new ReaderRef(0, new ObjectName(BIG, null), null, VERSION);
        ObjectMetadata metadata = new ObjectMetadata(Map.of("content-type", "a"), Map.of("b", "c"));
        Acl acl = Acl.canned("public-read");
        WriteOptions options = WriteOptions.NONE.withTags(Map.of("a", "b")).withAcl(acl);
        Precondition any = Precondition.matching("*");
        BodyOptions body = new BodyOptions(3, true, ChecksumAlgorithm.CRC32);
        Checksum checksum = new Checksum(ChecksumAlgorithm.CRC32, "NSRBwg==", 0);
        Object sent = encode(NEXT, "abc", NEXT, new Expected("900150983cd24fb0d6963f7d28e17f72", checksum), false);
        Object upload = encode("u", UPLOAD, false);
        ListQuery query = new ListQuery("d", "/", "a", 9);
        String etag = HexFormat.of().formatHex(Digests.md5().digest(new byte[10]));
        return List.of(seed(PUT, "n", metadata, options, Precondition.ABSENT, body, sent),
                seed(OPEN, name, false, true),
                seed(TRANSFER, reader, 1L, 4500L), seed(FIND_PART, reader, 1), seed(HEAD, name, false),
                seed(COPY, reader, "c", metadata, WriteOptions.NONE, Precondition.NONE, true, ChecksumAlgorithm.SHA1),
                seed(LIST, query), seed(LIST_VERSIONS, query, "null"), seed(APPEND_OBJECT, "c", 5000L, body, sent),
                seed(RENAME_OBJECT, new Renaming("c", "e/f", any, Precondition.ABSENT, "t")),
                seed(CREATE_UPLOAD, "m", metadata, options, true, new ChecksumPlan(ChecksumAlgorithm.CRC32, false)),
                seed(PUT_PART, upload, 2, body, sent), seed(COPY_PART, reader, upload, 3, 1L, 4500L),
                seed(LIST_PARTS, upload, 0, 9), seed(LIST_UPLOADS, query, UPLOAD),
                seed(COMPLETE_UPLOAD, upload, 1, 1, etag, true, checksum, Precondition.NONE, true, checksum, 10L),
                seed(COMPLETE_UPLOAD, upload, 1, 1, etag, false, Precondition.NONE, false, -1L),
                seed(ABORT_UPLOAD, upload), seed(GET_TAGS, name), seed(SET_TAGS, name, 1, "a", "b"),
                seed(GET_ACL, name), seed(SET_ACL, name, acl), seed(GET_RETENTION, name),
                seed(SET_RETENTION, name, true,
                        new Retention(Retention.Mode.GOVERNANCE, Instant.ofEpochSecond(4_000_000_000L)), true),
                seed(GET_LEGAL_HOLD, name), seed(SET_LEGAL_HOLD, name, true), seed(DELETE_ALL, 1, "n"),
                seed(DELETE, new Deletion("e/f", null, any, true)),
                seed(DELETE_EACH, 1, Deletion.ofVersion("u", "null")));
    }

    private static List<byte[]> fileSeeds() {
        NewAttributes attributes = new NewAttributes(0644, 1, 2, 9000L, 3L, 4L);
        RangeLock lock = new RangeLock(new byte[1], 1, 9, true);
        Share share = new Share(true, true, false, true);
        Object data = encode(3, NEXT, "abc");
        return List.of(seed(LOOKUP, USER, ROOT, Stage.KEY), seed(LIST_DIRECTORY, USER, ROOT, 0L, 9),
                seed(CREATE, USER, ROOT, "f", NewFile.exclusive(attributes, 1)),
                seed(CREATE, USER, ROOT, "s", NewFile.symlink(NewAttributes.NONE, new byte[]{'k'})),
                seed(LINK, USER, ROOT, "l", SMALL_FILE), seed(RENAME, USER, ROOT, "l", ROOT, "f", true),
                seed(REMOVE, USER, ROOT, "f", Directories.Removal.ANY), seed(GET_ATTRIBUTES, BIG_FILE),
                seed(SET_ATTRIBUTES, USER, BIG_FILE, attributes, false), seed(READ_LINK, SMALL_FILE),
                seed(SET_XATTR, USER, BIG_FILE, "a", new byte[2], Inodes.Presence.EITHER),
                seed(LIST_XATTRS, USER, BIG_FILE), seed(GET_XATTR, USER, BIG_FILE, "a"),
                seed(REMOVE_XATTR, USER, BIG_FILE, "a"), seed(SPACE), seed(READ, USER, BIG_FILE, 1L, 6000),
                seed(WRITE, USER, BIG_FILE, 4999L, Contents.UNFENCED, data), seed(COMMIT, BIG_FILE),
                seed(APPEND, USER, SMALL_FILE, data), seed(DEALLOCATE, USER, BIG_FILE, 9L, 99L),
                seed(COPY_RANGE, USER, BIG_FILE, 1L, SMALL_FILE, 2L, 4500L), seed(MAP_FILE, USER, BIG_FILE, 0L, 9999L),
                seed(FENCE, BIG_FILE, 0L), seed(BEGIN_LEASE, 2L, new byte[2], 1L, 30_000L, 1, LEASE),
                seed(RENEW_LEASE, LEASE), seed(END_RECLAIM, LEASE),
                seed(OPEN_FILE, LEASE, 1L, USER, BIG_FILE, share, false), seed(CHANGE_OPEN, LEASE, 1L, USER, share),
                seed(LOCK, LEASE, BIG_FILE, lock, false), seed(TEST_LOCK, LEASE, BIG_FILE, lock),
                seed(UNLOCK, LEASE, BIG_FILE, new byte[1], 2L, 3L), seed(CLOSE_FILE, LEASE, 1L), seed(END_LEASE, 2L));
    }

    private static List<byte[]> adminSeeds() {
        KeyTerms terms = new KeyTerms(false, Instant.ofEpochSecond(4_000_000_000L), null);
        Subnet network = Subnet.parse("127.0.0.1");
        byte[] none = {};
        List<byte[]> seeds = new ArrayList<>(List.of(seed(DRAIN_NODE, "node"), seed(RESUME_NODE, "node"),
                seed(REMOVE_NODE, "node", false), seed(MOVE_BUCKET, BUCKET, 1),
                seed(ADD_EXPORT, new Export(BUCKET, network, true, true, true)),
                seed(REMOVE_EXPORTS, BUCKET, true, network),
                seed(CREATE_TENANT, "tenant"), seed(CREATE_KEY, "tenant", terms), seed(CHANGE_KEY, "key", terms),
                seed(DELETE_KEY, "key"), seed(CREATE_NAMED_KEY, "tenant", "a"), seed(LIST_NAMED_KEYS, "tenant"),
                seed(ROTATE_TENANT_KEY, "tenant"), seed(DESTROY_TENANT, "tenant"), seed(ROTATE_CLUSTER_SECRET, "short"),
                seed(CREATE_BUCKET, "other", BucketSettings.DEFAULT), seed(DELETE_BUCKET, "other"),
                seed(CHANGE_BUCKET, BUCKET, true, Protection.copies(1), true, DeviceClass.BULK),
                seed(SET_FILE_DEFAULTS, BUCKET, new FileDefaults(1, 2, 0644, 0755)),
                seed(RECALL, new RequestId(1, 2, 3)), seed(BACKUP_HOLD, 1L, BUCKET), seed(BACKUP_RENEW, 1L),
                seed(BACKUP_ROWS, new Backups.Hold(1, BUCKET_ID, "0".repeat(32), none), none),
                seed(BACKUP_PACK, BUCKET_ID, new byte[1]), seed(BACKUP_RELEASE, 1L, BUCKET_ID),
                seed(RESTORE_CHECK, "a"),
                seed(RESTORE_BEGIN, "a", none, "secret"), seed(RESTORE_RESERVE, none, none),
                seed(RESTORE_ROWS, BUCKET, none), seed(RESTORE_PACK, BUCKET, none),
                seed(RESTORE_PUBLISH, none, "secret")));
        Stream.of(STATUS, LIST_KEYS, START_SCRUB, LIST_EXPORTS, NFS_SERVERS, LIST_BUCKETS, MAP_CLUSTER, LIST_TENANTS,
                BACKUP_KEY, BACKUP_CONTROL, RESTORE_END, ROTATE_MASTER_KEY).forEach(each -> seeds.add(seed(each)));
        Stream.of(GET_BUCKET, GET_FILE_DEFAULTS, HAS_PUBLIC_POLICY, FIND_BUCKET, LOCATE_BUCKET)
                .forEach(each -> seeds.add(seed(each, BUCKET)));
        for (OptionValue<?> option : List.of(new OptionValue<>(BucketOption.QUOTA, new Quota(1 << 20, 99)),
                new OptionValue<>(BucketOption.CORS,
                        List.of(new CorsRule("a", List.of("*"), List.of("GET"), List.of("b"), List.of("c"), 1))),
                new OptionValue<>(BucketOption.LIFECYCLE, List.of(LifecycleRule.of("a", LifecycleFilter.under("k"),
                        new LifecycleAction.Expire(Due.on(Instant.ofEpochSecond(50_000 * 86_400L))),
                        new LifecycleAction.TransitionNoncurrent(1, 2)))),
                new OptionValue<>(BucketOption.VERSIONING, Versioning.ENABLED),
                new OptionValue<>(BucketOption.OBJECT_LOCK, new ObjectLock(Retention.Mode.GOVERNANCE, 1, 0)))) {
            seeds.add(seed(SET_OPTION, BUCKET, new Out().write(OptionCodecs.VALUE, option)));
            seeds.add(seed(GET_OPTION, BUCKET, new Out().write(OptionCodecs.OPTION, option.option())));
        }
        return seeds;
    }

    private void learnBucket() {
        try (ObjectReader reader = stage.node().root().objects().open(stage.bucket(), BIG)) {
            ContentVersion version = reader.version();
            bucketId = version.volume();
            meanings.put(textOf(VERSION.volume(), 0L, 0L, 0L),
                    textOf(bucketId, version.inode(), version.change(), version.modified()));
        }
        meanings.put(textOf(BUCKET_ID), textOf(bucketId));
        meanings.put(textOf(BUCKET), textOf(stage.bucket()));
        meanings.put(textOf(UPLOAD), textOf(stage.upload().id()));
        call(seed(BEGIN_LEASE, LEASE, new byte[1], 1L, 30_000L, 0));
    }

    private void call(byte[] input) {
        String text = new String(input, 2, input.length - 2, ISO_8859_1);
        for (Map.Entry<String, String> word : meanings.entrySet()) {
            text = text.replace(word.getKey(), word.getValue());
        }
        List<byte[]> sections = Stream.of(text.split(Pattern.quote(NEXT), 3)).map(each -> each.getBytes(ISO_8859_1))
                .toList();
        RequestId request = input[1] % 2 == 0 ? null : new RequestId(System.currentTimeMillis(), 1, ++requests);
        Out head = new Out().writeShort(Byte.toUnsignedInt(input[0])).writeLong(bucketId)
                .writeOptional(Codecs.REQUEST, request).writeBytes(sections.getFirst());

        EmbeddedChannel channel = new EmbeddedChannel();
        Session session = new Session(shared, stage.node().rootCredentials(), KEYS.nodeSealing(), channel);
        Call call = new Call(session, frame(Frame.Kind.CALL, head.toBytes()));
        // Nobody reads the channel, which ends a long answer before the call can wait for credit.
        var _ = channel.closeFuture().addListener(_ -> call.flow.breakOff("The answer is too long to follow"));
        if (sections.size() > 1) {
            call.flow.deliver(frame(Frame.Kind.DATA, sections.get(1)));
        }
        call.flow.deliver(frame(Frame.Kind.END, sections.size() > 2 ? sections.get(2) : new byte[0]));
        try {
            call.run();
            channel.runPendingTasks();
            checkAnswer(shared.operations(), input[0], channel);
        } finally {
            session.readers.dropAll();
            channel.finishAndReleaseAll();
        }
    }

    /** A client must be able to read it. */
    private static void checkAnswer(Operations operations, byte code, EmbeddedChannel channel) {
        Sealing sealing = KEYS.clientSealing();
        Out result = new Out();
        for (Object message : channel.outboundMessages()) {
            byte[] sealed = ByteBufUtil.getBytes((ByteBuf) message);
            try (Frame frame = sealing.open(sealed, Integer.BYTES, sealed.length - Integer.BYTES)) {
                switch (frame.kind()) {
                    case REFUSAL -> Stage.checkIsRefusal(Refusals.CODEC.readAll(frame.payload()));
                    case PART -> result.writeRaw(frame.bytes(), 0, frame.length());
                    case RESULT -> operations.find(Byte.toUnsignedInt(code)).operation().result()
                            .readAll(
                                    new In(result.writeRaw(frame.bytes(), 0, frame.length()).array(), result.length()));
                    default -> {
                        // Data and credit have no form.
                    }
                }
            } catch (WireException | StoreException e) {
                throw new AssertionError("The answer to operation " + code + " cannot be read", e);
            }
        }
    }

    private static Frame frame(Frame.Kind kind, byte[] payload) {
        return new Frame(kind, 1, payload, payload.length);
    }

    private static byte[] seed(Operation<?> operation, Object... arguments) {
        return new Out().writeByte(operation.code()).writeBoolean(true).writeRaw(encode(arguments).toBytes()).toBytes();
    }

    private static String textOf(Object... values) {
        return new String(encode(values).toBytes(), ISO_8859_1);
    }

    /** What follows {@link #NEXT} as a text is data, which has no length before it. */
    private static Out encode(Object... values) {
        Out out = new Out();
        for (int at = 0; at < values.length; at++) {
            Object value = values[at];
            boolean isRaw = value.equals(NEXT) || (at > 0 && values[at - 1].equals(NEXT));
            switch (value) {
                case String text when isRaw -> out.writeRaw(text.getBytes(ISO_8859_1));
                case Integer number -> out.writeInt(number);
                case Boolean flag -> out.writeBoolean(flag);
                case byte[] bytes -> out.writeBytes(bytes);
                case Out encoded -> out.writeRaw(encoded.toBytes());
                default -> out.write(CODECS.get(value.getClass()), value);
            }

        }
        return out;
    }
}
