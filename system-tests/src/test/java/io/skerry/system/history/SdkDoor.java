package io.skerry.system.history;

import static io.skerry.system.history.Call.Kind.CREATE;
import static io.skerry.system.history.Call.Kind.DELETE;
import static io.skerry.system.history.Call.Kind.GET;
import static io.skerry.system.history.Call.Kind.LIST;
import static io.skerry.system.history.Call.Kind.PUT;
import static io.skerry.system.history.Call.Kind.RENAME;
import static io.skerry.system.history.Call.Kind.RENAME_NEW;
import static io.skerry.system.history.Call.Kind.REPLACE;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.Refusal;
import io.skerry.sdk.Bucket;
import io.skerry.sdk.ObjectChannel;
import io.skerry.sdk.PutOptions;
import io.skerry.sdk.Skerry;
import io.skerry.sdk.SkerryException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A client of the SDK, which picks its nodes and repeats its calls as it sees fit. */
record SdkDoor(String name, Skerry skerry) implements Door {
    @Override
    public String protocol() {
        return "sdk";
    }

    @Override
    public List<Call.Kind> kinds() {
        return List.of(PUT, CREATE, CREATE, REPLACE, REPLACE, DELETE, RENAME, RENAME_NEW, GET, GET, GET, LIST, LIST);
    }

    @Override
    public Answer call(Directory directory, Call call) {
        Bucket bucket = skerry.bucket(directory.bucket);
        String key = directory.prefix() + call.name();
        try {
            switch (call.kind()) {
                case GET -> {
                    byte[] bytes = bucket.get(key);
                    directory.check(bytes.length, bytes);
                    return Answer.showing(Map.of(call.name(), bytes.length));
                }
                case LIST -> {
                    return Answer.showing(bucket.listDirectory(directory.name)
                            .collect(Collectors.toMap(entry -> entry.key().substring(directory.prefix().length()),
                                    entry -> (int) entry.object().size())));
                }
                case PUT -> put(directory, call, PutOptions.DEFAULT);
                case CREATE -> put(directory, call, PutOptions.DEFAULT.ifAbsent());
                case REPLACE -> put(directory, call, PutOptions.DEFAULT.ifMatch(directory.etagOf(call.expected())));
                case DELETE -> bucket.delete(key);
                case RENAME -> bucket.rename(key, directory.prefix() + call.to());
                case RENAME_NEW -> bucket.renameIfAbsent(key, directory.prefix() + call.to());
                default -> throw new IllegalArgumentException(call.toString());
            }
            return Answer.DONE;
        } catch (SkerryException e) {
            return Answer.of(outcomeOf(e));
        }
    }

    /** After any failure the client may still have the writes, and send them later. */
    @Override
    public Answer call(SharedFile file, Call call) {
        boolean reads = call.kind() == Call.Kind.READ;
        try (ObjectChannel channel = skerry.bucket(file.bucket()).channel(file.name(),
                reads ? StandardOpenOption.READ : StandardOpenOption.WRITE)) {
            if (reads) {
                ByteBuffer all = ByteBuffer.allocate(file.size() + 1);
                return file.valuesIn(Arrays.copyOf(all.array(), channel.read(all)));
            }
            for (int block : call.blocks()) {
                channel.write(ByteBuffer.wrap(file.block(block, call.value())), (long) block * file.blockBytes());
            }
            return Answer.DONE;
        } catch (IOException | SkerryException e) {
            SkerryException failure = (SkerryException) (e instanceof IOException ? e.getCause() : e);
            if (failure.refusal() != Refusal.LEASE_LOST) {
                assertThat(outcomeOf(failure)).as("%s", failure).isIn(Outcome.REFUSED, Outcome.UNKNOWN);
            }
            return Answer.of(Outcome.UNKNOWN);
        }
    }

    private void put(Directory directory, Call call, PutOptions options) {
        directory.noteEtag(call.name(), call.value(), skerry.bucket(directory.bucket)
                .put(directory.prefix() + call.name(), directory.bytesOf(call.value()), options).etag());
    }

    static Outcome outcomeOf(SkerryException failure) {
        return switch (failure.refusal()) {
            case NO_SUCH_KEY, NO_SUCH_FILE -> Outcome.MISSING;
            case PRECONDITION_FAILED, FILE_EXISTS -> Outcome.CONFLICT;
            case BUSY, MOVING, OUT_OF_SPACE -> Outcome.REFUSED;
            case UNAVAILABLE -> Outcome.UNKNOWN;
            default -> throw new AssertionError(failure.refusal() + ": " + failure.getMessage(), failure);
        };
    }

    @Override
    public String toString() {
        return "sdk " + name;
    }
}
