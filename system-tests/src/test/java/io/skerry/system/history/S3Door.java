package io.skerry.system.history;

import static io.skerry.system.history.Call.Kind.CREATE;
import static io.skerry.system.history.Call.Kind.DELETE;
import static io.skerry.system.history.Call.Kind.GET;
import static io.skerry.system.history.Call.Kind.LIST;
import static io.skerry.system.history.Call.Kind.PUT;
import static io.skerry.system.history.Call.Kind.RENAME;
import static io.skerry.system.history.Call.Kind.RENAME_NEW;
import static io.skerry.system.history.Call.Kind.REPLACE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.system.process.SandboxedTest;
import io.skerry.system.s3.RawClient;
import io.skerry.system.s3.RawClient.Reply;
import java.io.IOException;
import java.net.ConnectException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** Each call is one request on a connection of its own, and is never repeated. */
record S3Door(Gateway gateway) implements Door {
    @Override
    public String protocol() {
        return "s3";
    }

    @Override
    public List<Call.Kind> kinds() {
        return List.of(PUT, PUT, CREATE, REPLACE, REPLACE, DELETE, RENAME, RENAME_NEW, GET, GET, GET, GET, LIST, LIST);
    }

    @Override
    public boolean writesFiles() {
        return false;
    }

    @Override
    public Answer call(Directory directory, Call call) {
        String path = "/" + directory + "/" + call.name();
        String source = "x-amz-rename-source: " + path;
        String renaming = "PUT /" + directory + "/" + call.to() + "?renameObject";
        return switch (call.kind()) {
            case PUT -> put(directory, call);
            case CREATE -> put(directory, call, "if-none-match: *");
            case REPLACE -> put(directory, call, "if-match: \"" + directory.etagOf(call.expected()) + "\"");
            case GET -> send("GET " + path, "", reply -> got(directory, call.name(), reply));
            case DELETE -> send("DELETE " + path, "", _ -> Answer.DONE);
            case LIST -> send("GET /" + directory.bucket + "?list-type=2&prefix=" + directory.name + "%2F&start-after="
                    + directory.name + "%2F", "", reply -> listed(directory, reply));
            case RENAME -> send(renaming, "", _ -> Answer.DONE, source);
            case RENAME_NEW -> send(renaming, "", _ -> Answer.DONE, source, "if-none-match: *");
            case REMOVE, WRITE, READ -> throw new IllegalArgumentException(call.toString());
        };
    }

    @Override
    public Answer call(SharedFile file, Call call) {
        return send("GET /" + file, "", reply -> isCutShort(reply)
                ? Answer.of(Outcome.UNKNOWN)
                : file.valuesIn(reply.body().getBytes(UTF_8)));
    }

    private Answer put(Directory directory, Call call, String... headers) {
        return send("PUT /" + directory + "/" + call.name(), new String(directory.bytesOf(call.value()), UTF_8),
                reply -> {
                    directory.noteEtag(call.name(), call.value(), reply.headers().get("etag"));
                    return Answer.DONE;
                }, headers);
    }

    private static Answer got(Directory directory, String name, Reply reply) {
        int value = Integer.parseInt(reply.headers().get("content-length"));
        directory.check(value, reply.body().getBytes(UTF_8));
        directory.noteEtag(name, value, reply.headers().get("etag"));
        return isCutShort(reply) ? Answer.of(Outcome.UNKNOWN) : Answer.showing(Map.of(name, value));
    }

    private static Answer listed(Directory directory, Reply reply) {
        if (isCutShort(reply)) {
            return Answer.of(Outcome.UNKNOWN);
        }
        assertThat(reply.all("IsTruncated")).containsExactly("false");
        List<String> keys = reply.all("Key");
        assertThat(keys).isSorted().doesNotHaveDuplicates();
        Map<String, Integer> values = new TreeMap<>();
        for (int at = 0; at < keys.size(); at++) {
            String name = keys.get(at).substring(directory.prefix().length());
            values.put(name, Integer.valueOf(reply.all("Size").get(at)));
            directory.noteEtag(name, values.get(name), reply.all("ETag").get(at));
        }
        return Answer.showing(values);
    }

    private Answer send(String request, String body, Function<Reply, Answer> success, String... headers) {
        Reply reply;
        try (RawClient client = new RawClient(gateway.s3(), SandboxedTest.ROOT)) {
            client.setClockOffset(gateway.clockOffset().get());
            reply = client.call(request, body, headers);
        } catch (ConnectException _) {
            return Answer.of(Outcome.REFUSED);
        } catch (IOException _) {
            return Answer.of(Outcome.UNKNOWN);
        }
        if (reply.status() < 300) {
            return success.apply(reply);
        }
        return Answer.of(isCutShort(reply) ? Outcome.UNKNOWN : switch (reply.outcome()) {
            case "404 NoSuchKey" -> Outcome.MISSING;
            case "412 PreconditionFailed" -> Outcome.CONFLICT;
            case "403 RequestTimeTooSkewed", "503 SlowDown", "507 InsufficientStorage" -> Outcome.REFUSED;
            case "503 ServiceUnavailable" -> Outcome.UNKNOWN;
            default -> throw new AssertionError(reply.status() + " " + reply.body());
        });
    }

    private static boolean isCutShort(Reply reply) {
        return reply.body().length() < Integer.parseInt(reply.headers().getOrDefault("content-length", "0"));
    }

    @Override
    public String toString() {
        return "s3 " + gateway.name();
    }
}
