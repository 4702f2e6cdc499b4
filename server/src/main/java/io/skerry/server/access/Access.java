package io.skerry.server.access;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.api.access.Grant;
import io.skerry.api.access.Grantee;
import io.skerry.api.access.Ownership;
import io.skerry.api.gateway.Facts;
import java.time.InstantSource;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one caller may do in one request. */
public record Access(Principal principal, Facts facts, InstantSource clock) {
    private static final Ask LIST_BUCKETS = Ask.of(Action.LIST_ALL_MY_BUCKETS);
    private static final Ask LIST = Ask.of(Action.LIST_BUCKET);
    private static final Ask GET = Ask.of(Action.GET_OBJECT);
    private static final Ask GET_VERSION = Ask.of(Action.GET_OBJECT_VERSION);
    private static final Ask PUT = Ask.of(Action.PUT_OBJECT);
    private static final Ask DELETE = Ask.of(Action.DELETE_OBJECT);
    private static final List<Ask> CHANGES = Stream.of(Action.PUT_OBJECT, Action.DELETE_OBJECT,
            Action.DELETE_OBJECT_VERSION, Action.ABORT_MULTIPART_UPLOAD, Action.PUT_OBJECT_RETENTION,
            Action.PUT_OBJECT_LEGAL_HOLD, Action.PUT_OBJECT_TAGGING, Action.DELETE_OBJECT_TAGGING,
            Action.PUT_OBJECT_VERSION_TAGGING, Action.DELETE_OBJECT_VERSION_TAGGING, Action.PUT_OBJECT_ACL,
            Action.PUT_OBJECT_VERSION_ACL).map(Ask::of).toList();

    public boolean allows(BucketTerms bucket, Ask ask) {
        return decide(bucket, ask, Breadth.ONE);
    }

    /** Refuses with DENIED, which names the action. */
    public void require(BucketTerms bucket, Ask ask) {
        if (!allows(bucket, ask)) {
            throw new StoreException(Refusal.DENIED, "Access is denied: " + ask.action().policyName);
        }
    }

    /** The same for what needs no Allow, and yields only to a Deny in the bucket's policy. */
    public void requireNoDeny(BucketTerms bucket, Ask ask) {
        if (judge(bucket.policy(), Verdict.SILENT, bucket, ask, Breadth.ONE) == Verdict.DENIES) {
            require(bucket, ask);
        }
    }

    /** Whether the caller may list its tenant's buckets. */
    public boolean mayListBuckets() {
        return allows(BucketTerms.fresh("", principal.tenant()), LIST_BUCKETS);
    }

    /** Whether it may have a temporary key made. That can only narrow its rights, so it needs no Allow. */
    public boolean mayAssumeRole() {
        Question question = new Question(this, BucketTerms.fresh("", principal.tenant()), LIST_BUCKETS);
        Policy key = principal.keyPolicy();
        Policy session = principal.sessionPolicy();
        return !principal.isAnonymous() && (key == null || !key.deniesAssumingRole(question))
                && (session == null || !session.deniesAssumingRole(question));
    }

    /** Whether it may list the bucket and read every key, whatever the key and its object are. */
    public boolean mayReadAll(BucketTerms bucket) {
        return decide(bucket, LIST, Breadth.EVERY) && decide(bucket, GET, Breadth.EVERY);
    }

    /** Whether it may read every version of every key. */
    public boolean mayReadAllVersions(BucketTerms bucket) {
        return decide(bucket, GET_VERSION, Breadth.EVERY);
    }

    /** Whether it may read all, and also put and delete every key. */
    public boolean mayChangeAll(BucketTerms bucket) {
        return mayReadAll(bucket) && decide(bucket, PUT, Breadth.EVERY) && decide(bucket, DELETE, Breadth.EVERY);
    }

    /** Whether the policies or the bucket's ACL may let it change some object. No object's own ACL counts. */
    public boolean mayChangeAny(BucketTerms bucket) {
        return CHANGES.stream().anyMatch(change -> decide(bucket, change, Breadth.SOME));
    }

    private boolean decide(BucketTerms bucket, Ask ask, Breadth breadth) {
        if (principal.root()) {
            return true;
        }
        boolean atHome = is(bucket.tenant());
        if (ask.action().managesPolicy() && (!atHome || principal.isUnlimited())) {
            return atHome;
        }
        Verdict ofBucket = judge(bucket.policy(), Verdict.SILENT, bucket, ask, breadth);
        Verdict ofKey = judge(principal.keyPolicy(), Verdict.ALLOWS_KEY, bucket, ask, breadth);
        Verdict ofSession = judge(principal.sessionPolicy(), Verdict.ALLOWS_KEY, bucket, ask, breadth);
        if (ofBucket == Verdict.DENIES || ofKey == Verdict.DENIES || ofSession != Verdict.ALLOWS_KEY) {
            return false;
        }
        boolean hasAcls = bucket.ownership() != Ownership.BUCKET_OWNER_ENFORCED;
        Ask.Existing existing = ask.existing();
        // The bucket's tenant has no say over reading another's object, and so neither has its policy.
        boolean foreign = hasAcls && ask.action().scope == Action.Scope.OBJECT && existing != null
                && !existing.owner().equals(bucket.tenant());
        if (ofKey == Verdict.SILENT) {
            return atHome && !foreign && ofBucket == Verdict.ALLOWS_KEY;
        }
        if (!foreign && (atHome || (ofBucket != Verdict.SILENT && !isRestricted(bucket)))) {
            return true;
        }
        return hasAcls && breadth != Breadth.EVERY && aclsAllow(bucket, ask);
    }

    private Verdict judge(@Nullable Policy policy, Verdict without, BucketTerms bucket, Ask ask, Breadth breadth) {
        return policy == null ? without : policy.judge(new Question(this, bucket, ask), breadth);
    }

    private static boolean isRestricted(BucketTerms bucket) {
        return bucket.block().restrictPublicBuckets() && bucket.policy() != null && bucket.policy().isPublic();
    }

    private boolean aclsAllow(BucketTerms bucket, Ask ask) {
        Action action = ask.action();
        Ask.Existing existing = ask.existing();
        boolean owner = existing != null && is(existing.owner());
        if (owner && action.isOwnersRight()) {
            return true;
        }
        List<Grant> grants = bucket.grants();
        if (action.scope == Action.Scope.OBJECT) {
            if (existing == null || existing.grants() == null) {
                return owner;
            }
            grants = existing.grants();
        }
        for (Grant grant : grants) {
            if (action.permission != null && grant.permission().includes(action.permission)
                    && isFor(grant.grantee(), bucket)) {
                return true;
            }
        }
        return false;
    }

    private boolean isFor(Grantee grantee, BucketTerms bucket) {
        return switch (grantee.kind()) {
            case TENANT -> is(grantee.tenant());
            case EVERYONE -> !bucket.block().ignorePublicAcls();
            case AUTHENTICATED -> !bucket.block().ignorePublicAcls() && !principal.isAnonymous();
            // No stored grant has a stand-in.
            case OWNER, BUCKET_OWNER -> false;
        };
    }

    private boolean is(String tenant) {
        return !principal.isAnonymous() && principal.tenant().equals(tenant);
    }
}
