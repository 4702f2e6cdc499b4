package io.skerry.server.store;

import static java.util.Objects.requireNonNull;

import io.skerry.api.BodyOptions;
import io.skerry.api.ChecksumAlgorithm;
import io.skerry.api.Deleted;
import io.skerry.api.Deletion;
import io.skerry.api.DeletionOutcome;
import io.skerry.api.ListQuery;
import io.skerry.api.ObjectInfo;
import io.skerry.api.ObjectMetadata;
import io.skerry.api.ObjectReader;
import io.skerry.api.ObjectRef;
import io.skerry.api.ObjectStore;
import io.skerry.api.Page;
import io.skerry.api.Precondition;
import io.skerry.api.Renaming;
import io.skerry.api.StoreException;
import io.skerry.api.VersionInfo;
import io.skerry.api.VersionPage;
import io.skerry.api.WriteOptions;
import io.skerry.api.Writer;
import io.skerry.api.internal.Digests;
import io.skerry.api.setting.CustomerKey;
import io.skerry.server.access.Access;
import io.skerry.server.access.Action;
import io.skerry.server.access.Ask;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.namespace.Lookup;
import io.skerry.server.namespace.ObjectCommand;
import io.skerry.server.namespace.Traits;
import io.skerry.server.namespace.VersionId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The objects of all buckets, as far as one caller may use them. */
record LocalObjects(Catalog catalog, DataPlane data, Access access) implements ObjectStore {
    private static final String BYPASS = "governance.delete";

    @Override
    public Writer<ObjectInfo> put(String bucket, String key, ObjectMetadata metadata, WriteOptions options,
            Precondition precondition, BodyOptions body) {
        Gate gate = gateTo(bucket);
        return new Publication(data, gate, key, metadata, precondition, Admission.of(gate, key, options, null))
                .writer(body);
    }

    @Override
    public Writer<ObjectInfo> append(String bucket, String key, long offset, BodyOptions body) {
        Gate gate = gateTo(bucket);
        Rules.checkKey(key);
        return Appending.start(data, gate, key, offset, body);
    }

    @Override
    public LocalReader open(ObjectRef object, @Nullable CustomerKey customerKey) {
        Gate gate = gateTo(object.bucket());
        Lookup.Find.Result result = gate.find(Gate.ask(object, Action.GET_OBJECT, Action.GET_OBJECT_VERSION));
        Lookup.Find.Found found = requireNonNull(result.found());
        return new LocalReader(data, gate.bucket().holding(found.object().traits(), customerKey), found,
                gate.describe(object.key(), found.object(), result.versioned(), found.current()));
    }

    @Override
    public ObjectInfo head(ObjectRef object, @Nullable CustomerKey customerKey) {
        try (LocalReader reader = open(object, customerKey)) {
            return reader.info();
        }
    }

    @Override
    public ObjectInfo copy(ObjectReader source, String bucket, String key, ObjectMetadata metadata,
            WriteOptions options, Precondition precondition, @Nullable ChecksumAlgorithm algorithm) {
        Gate gate = gateTo(bucket);
        WriteOptions tagged = options.tags() != null ? options : options.withTags(LocalReader.tagsOf(source));
        return new Publication(data, gate, key, metadata, precondition,
                Admission.of(gate, key, tagged, LocalReader.nameOf(source))).copy(source, algorithm);
    }

    /** It takes what a copy and a delete would. */
    @Override
    public void rename(String bucket, Renaming renaming) {
        Gate gate = gateTo(bucket);
        String from = renaming.from();
        String to = renaming.to();
        Rules.checkRenaming(renaming);
        gate.require(Ask.of(Action.DELETE_OBJECT, from));
        gate.check(to, renaming.ofTarget());
        Long token = renaming.token() == null
                ? null
                : new Decoder(
                        Digests.sha256().digest(new Encoder().text(renaming.token()).text(from).text(to).toBytes()))
                        .fixed();
        gate.submitWhenCurrent(() -> {
            Lookup.Find.Found found = gate.bucket().read(new Lookup.Find(from)).found();
            Traits traits = found == null ? Traits.NONE : found.object().traits();
            gate.require(gate.about(Ask.of(Action.GET_OBJECT, from), traits));
            gate.require(Ask.of(Action.PUT_OBJECT, to).giving(Admission.optionsOf(traits, null)));
            return new ObjectCommand.Rename(from, to, found == null ? null : found.seen(),
                    renaming.ofSource(), renaming.ofTarget(), token);
        });
    }

    @Override
    public Deleted delete(String bucket, Deletion deletion) {
        Gate gate = gateTo(bucket);
        return deletion.bypassGovernance()
                ? new Audit(access).of(BYPASS, subjectOf(bucket, deletion), () -> delete(gate, deletion))
                : delete(gate, deletion);
    }

    @Override
    public void deleteAll(String bucket, List<String> keys) {
        Gate gate = gateTo(bucket);
        Rules.checkBatch(keys);
        keys.forEach(key -> allowed(gate, Deletion.of(key)));
        gate.bucket().deleteAll(keys);
    }

    @Override
    public List<DeletionOutcome> deleteEach(String bucket, List<Deletion> deletions) {
        Gate gate = gateTo(bucket);
        Rules.checkBatch(deletions);
        List<Deletion> accepted = new ArrayList<>();
        Map<Integer, StoreException> refused = new HashMap<>();
        for (int at = 0; at < deletions.size(); at++) {
            try {
                accepted.add(allowed(gate, deletions.get(at)));
            } catch (StoreException e) {
                refused.put(at, e);
            }
        }
        Iterator<DeletionOutcome> made;
        try {
            made = gate.bucket().deleteEach(accepted).iterator();
        } catch (StoreException e) {
            deletions.forEach(deletion -> auditBypass(bucket, deletion, e));
            throw e;
        }
        List<DeletionOutcome> outcomes = new ArrayList<>();
        for (int at = 0; at < deletions.size(); at++) {
            outcomes.add(refused.containsKey(at) ? new DeletionOutcome(null, refused.get(at)) : made.next());
            auditBypass(bucket, deletions.get(at), outcomes.getLast().failure());
        }
        return outcomes;
    }

    @Override
    public Page<ObjectInfo> list(String bucket, ListQuery query) {
        Gate gate = gateToListing(bucket, Action.LIST_BUCKET, query);
        Page<ObjectInfo> page = gate.bucket().read(new Lookup.ListObjects(query));
        return gate.bucket().options().ownsAll() ? page.map(gate::withTrueOwner) : page;
    }

    @Override
    public VersionPage listVersions(String bucket, ListQuery query, String afterVersion) {
        Gate gate = gateToListing(bucket, Action.LIST_BUCKET_VERSIONS, query);
        VersionPage found = gate.bucket()
                .read(new Lookup.ListVersions(query, afterVersion.isEmpty() ? null : VersionId.parse(afterVersion)));
        return new VersionPage(
                found.page()
                        .map(each -> new VersionInfo(gate.withTrueOwner(each.object()), each.latest(), each.marker())),
                found.nextVersion());
    }

    private static Deleted delete(Gate gate, Deletion deletion) {
        return ObjectCommand.Delete.resultIn(gate.bucket().submit(new ObjectCommand.Delete(allowed(gate, deletion))));
    }

    private void auditBypass(String bucket, Deletion deletion, @Nullable StoreException failure) {
        if (deletion.bypassGovernance()) {
            new Audit(access).record(BYPASS, subjectOf(bucket, deletion), failure);
        }
    }

    private static Map<String, ?> subjectOf(String bucket, Deletion deletion) {
        return Audit.object(bucket, deletion.key(), deletion.version());
    }

    /** The deletion as the shard is to see it: it bypasses governance only for a caller that may. */
    private static Deletion allowed(Gate gate, Deletion deletion) {
        Ask ask = Ask.of(deletion.version() == null ? Action.DELETE_OBJECT : Action.DELETE_OBJECT_VERSION,
                deletion.key()).withVersion(deletion.version());
        Rules.checkExistingKey(deletion.key());
        gate.require(ask);
        gate.check(deletion.key(), deletion.precondition());
        VersionId.parse(deletion.version());
        return deletion.bypassGovernance() && !gate.allows(ask.withAction(Action.BYPASS_GOVERNANCE_RETENTION))
                ? new Deletion(deletion.key(), deletion.version(), deletion.precondition(), false)
                : deletion;
    }

    private Gate gateToListing(String bucket, Action action, ListQuery query) {
        Gate gate = gateTo(bucket);
        Rules.checkQuery(query);
        gate.require(Ask.of(action).withQuery(query));
        return gate;
    }

    private Gate gateTo(String bucket) {
        return Gate.to(catalog, access, bucket);
    }
}
