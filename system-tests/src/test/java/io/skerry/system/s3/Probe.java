package io.skerry.system.s3;

import io.skerry.api.BucketStore;
import io.skerry.api.ObjectReader;
import io.skerry.api.ObjectStore;
import io.skerry.api.Refusal;
import io.skerry.api.Store;
import io.skerry.api.StoreException;
import io.skerry.api.TraitStore;
import io.skerry.api.UploadStore;
import io.skerry.api.Writer;
import io.skerry.api.gateway.BucketProfile;
import io.skerry.api.gateway.Caller;
import io.skerry.api.gateway.Facts;
import io.skerry.api.gateway.Keyring;
import io.skerry.api.gateway.TemporaryKey;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Sits between the gateway and the real store. It counts open readers and writers, and injects failures. */
final class Probe {
    final AtomicInteger open = new AtomicInteger();
    final AtomicLong bytesRead = new AtomicLong();
    /** How many bytes of each transfer succeed. */
    volatile long intactBytes = Long.MAX_VALUE;
    /** If set, how every call about buckets, objects or uploads fails. */
    volatile Refusal storeFailure;
    /** If set, how looking up an access key fails. */
    volatile Refusal keyringFailure;

    private final Map<Object, Object> readersByProxy = Collections.synchronizedMap(new IdentityHashMap<>());

    Keyring around(Keyring keyring) {
        return new Keyring() {
            @Override
            public Optional<Caller> find(String accessKey) {
                failWith(keyringFailure);
                return keyring.find(accessKey).map(caller -> new Caller(caller.credentials(), caller.tenant(),
                        facts -> (Store) watch(Store.class, caller.store(facts))));
            }

            @Override
            public Caller findTemporary(String accessKey, String token) {
                return keyring.findTemporary(accessKey, token);
            }

            @Override
            public TemporaryKey issueTemporary(String accessKey, Facts facts, Duration lifetime, String policy) {
                return keyring.issueTemporary(accessKey, facts, lifetime, policy);
            }

            @Override
            public Store anonymous(Facts facts) {
                return (Store) watch(Store.class, keyring.anonymous(facts));
            }

            @Override
            public BucketProfile profileOf(String bucket) {
                return keyring.profileOf(bucket);
            }
        };
    }

    void heal() {
        intactBytes = Long.MAX_VALUE;
        storeFailure = null;
        keyringFailure = null;
    }

    private static void failWith(Refusal refusal) {
        if (refusal != null) {
            throw new StoreException(refusal, "Injected failure");
        }
    }

    private Object watch(Class<?> type, Object real) {
        Object watched = Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[]{type}, (proxy, method, given) -> {
            if (type == BucketStore.class || type == ObjectStore.class || type == UploadStore.class
                    || type == TraitStore.class) {
                failWith(storeFailure);
            }
            Object[] arguments = given == null ? null : Arrays.stream(given).map(this::substitute).toArray();
            Object result;
            try {
                result = method.invoke(real, arguments);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
            if (method.getName().equals("close")) {
                readersByProxy.remove(proxy);
                open.decrementAndGet();
            }
            Class<?> returned = method.getReturnType();
            boolean follow = Set
                    .of(BucketStore.class, ObjectStore.class, UploadStore.class, TraitStore.class, ObjectReader.class,
                            Writer.class)
                    .contains(returned);
            return follow ? watch(returned, result) : result;
        });
        if (AutoCloseable.class.isAssignableFrom(type)) {
            readersByProxy.put(watched, real);
            open.incrementAndGet();
        }
        return watched;
    }

    private Object substitute(Object argument) {
        return argument instanceof OutputStream out ? metered(out) : readersByProxy.getOrDefault(argument, argument);
    }

    private OutputStream metered(OutputStream out) {
        return new OutputStream() {
            private long passed;

            @Override
            public void write(int value) throws IOException {
                write(new byte[]{(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                passed += length;
                if (passed > intactBytes) {
                    throw new StoreException(Refusal.DAMAGED, "Injected damage");
                }
                bytesRead.addAndGet(length);
                out.write(bytes, offset, length);
            }
        };
    }
}
