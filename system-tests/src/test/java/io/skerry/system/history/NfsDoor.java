package io.skerry.system.history;

import static io.skerry.system.history.Call.Kind.CREATE;
import static io.skerry.system.history.Call.Kind.GET;
import static io.skerry.system.history.Call.Kind.LIST;
import static io.skerry.system.history.Call.Kind.REMOVE;
import static io.skerry.system.history.Call.Kind.RENAME;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.file.NewAttributes;
import io.skerry.system.nfs.Nfs3Client;
import io.skerry.system.nfs.RpcClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/**
 * NFSv3, with no cache and no retries.
 *
 * @param handles by path. All nodes share them, since a handle is good on any.
 */
record NfsDoor(Gateway gateway, Map<String, byte[]> handles) implements Door {
    private static final int NOSPC = 28;
    private static final int JUKEBOX = 10_008;
    private static final int READ_BYTES = 256 << 10;
    private static final int ROUNDS = 3;
    /** One writer in so many dies before it commits. */
    private static final int DESERTERS = 8;

    @Override
    public String protocol() {
        return "nfs";
    }

    @Override
    public List<Call.Kind> kinds() {
        return List.of(CREATE, CREATE, REMOVE, RENAME, GET, GET, LIST, LIST);
    }

    @Override
    public Answer call(Directory directory, Call call) {
        return at(directory.bucket, directory.name, (nfs, handle) -> {
            switch (call.kind()) {
                case GET -> {
                    return get(nfs, directory, nfs.find(handle, call.name()));
                }
                case LIST -> {
                    return listed(nfs.list(handle, true, 0, 8192));
                }
                case CREATE -> nfs.createGuarded(handle, call.name(), NewAttributes.NONE.withSize((long) call.value()));
                case REMOVE -> nfs.remove(handle, call.name());
                case RENAME -> nfs.rename(handle, call.name(), handle, call.to());
                default -> throw new IllegalArgumentException(call.toString());
            }
            return Answer.DONE;
        });
    }

    @Override
    public Answer call(SharedFile file, Call call) {
        return at(file.bucket(), file.name(), (nfs, handle) -> {
            assertThat(nfs.getAttributes(handle).size()).isEqualTo(file.size());
            return call.kind() == Call.Kind.READ
                    ? file.valuesIn(nfs.read(handle, 0, READ_BYTES).bytes())
                    : Answer.of(write(nfs, handle, file, call));
        });
    }

    /** The LOOKUP is what is judged. The file may have been removed by the time of the READ. */
    private static Answer get(Nfs3Client nfs, Directory directory, Nfs3Client.Entry found) {
        int value = (int) found.file().size();
        try {
            byte[] bytes = nfs.read(found.handle(), 0, READ_BYTES).bytes();
            assertThat(bytes.length).isEqualTo(Math.min(value, READ_BYTES));
            directory.check(value, bytes);
        } catch (Nfs3Client.Refused e) {
            assertThat(e.status).as("the status of a READ").isIn(Nfs3Client.STALE, JUKEBOX);
        }
        return Answer.showing(Map.of(found.name(), value));
    }

    private static Answer listed(Nfs3Client.Page page) {
        assertThat(page.isLast()).isTrue();
        return Answer.showing(page.entries().stream().filter(entry -> !entry.name().startsWith("."))
                .collect(Collectors.toMap(Nfs3Client.Entry::name, entry -> (int) entry.file().size())));
    }

    /** As a client does at a close: all is sent again unless the COMMIT has the verifier of each WRITE. */
    private static Outcome write(Nfs3Client nfs, byte[] handle, SharedFile file, Call call) {
        for (int round = 0; round < ROUNDS; round++) {
            Set<Long> verifiers = new HashSet<>();
            try {
                for (int block : call.blocks()) {
                    verifiers.add(nfs.write(handle, (long) block * file.blockBytes(), Nfs3Client.UNSTABLE,
                            file.block(block, call.value())).verifier());
                }
            } catch (Nfs3Client.Refused e) {
                return outcomeOf(e) == Outcome.REFUSED ? Outcome.UNCOMMITTED : outcomeOf(e);
            }
            try {
                if (call.value() % DESERTERS == 0) {
                    break;
                } else if (verifiers.equals(Set.of(nfs.commit(handle)))) {
                    return Outcome.OK;
                }
            } catch (Nfs3Client.Refused e) {
                assertThat(e.status).as("the status of a COMMIT").isIn(NOSPC, JUKEBOX);
                break;
            } catch (UncheckedIOException _) {
                break;
            }
        }
        return Outcome.UNCOMMITTED;
    }

    private Answer at(String bucket, String name, BiFunction<Nfs3Client, byte[], Answer> action) {
        Outcome ifCutOff = Outcome.REFUSED;
        try (RpcClient rpc = new RpcClient(gateway.nfs(), new InetSocketAddress(0))) {
            Nfs3Client nfs = new Nfs3Client(rpc);
            byte[] handle = handles.get(bucket + "/" + name);
            if (handle == null) {
                try {
                    handle = nfs.lookup(handles.get(bucket), name);
                } catch (Nfs3Client.Refused e) {
                    assertThat(e.status).as("the status of the LOOKUP of %s", name).isEqualTo(JUKEBOX);
                    return Answer.of(Outcome.REFUSED);
                }
                handles.put(bucket + "/" + name, handle);
            }
            ifCutOff = Outcome.UNKNOWN;
            return action.apply(nfs, handle);
        } catch (IOException | UncheckedIOException _) {
            return Answer.of(ifCutOff);
        } catch (Nfs3Client.Refused e) {
            return Answer.of(outcomeOf(e));
        }
    }

    void mount(String bucket) throws IOException {
        try (RpcClient rpc = new RpcClient(gateway.nfs(), new InetSocketAddress(0))) {
            handles.put(bucket, new Nfs3Client(rpc).mount("/" + bucket));
        }
    }

    private static Outcome outcomeOf(Nfs3Client.Refused refusal) {
        return switch (refusal.status) {
            case Nfs3Client.NOENT -> Outcome.MISSING;
            case Nfs3Client.EXIST -> Outcome.CONFLICT;
            case NOSPC -> Outcome.REFUSED;
            case JUKEBOX -> Outcome.UNKNOWN;
            default -> throw new AssertionError(refusal);
        };
    }

    @Override
    public String toString() {
        return "nfs " + gateway.name();
    }
}
