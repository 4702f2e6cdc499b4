package io.skerry.server.raft;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.kv.MutableRows;
import io.skerry.server.kv.Rows;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** A machine that counts how often each name was submitted, so that a command applied twice shows. */
final class Counters implements Machine {
    static final long SCOPE = 7;

    final CountDownLatch holding = new CountDownLatch(1);
    final CountDownLatch letGo = new CountDownLatch(1);
    final AtomicInteger applied = new AtomicInteger();

    /** Makes this one replica fail. */
    volatile boolean broken;

    static byte[] command(String name) {
        return command(name, 0);
    }

    static byte[] command(String name, int paddingBytes) {
        byte[] padding = new byte[paddingBytes];
        Arrays.fill(padding, (byte) 'p');
        return new Encoder().text(name).raw(padding).toBytes();
    }

    static long count(Rows rows, String name) {
        byte[] row = rows.get(key(name));
        return row == null ? 0 : new Decoder(row).number();
    }

    static long count(Group group, String name) {
        return group.read(new Query<Long>() {
            @Override
            public Long run(Rows rows) {
                return count(rows, name);
            }

            @Override
            public byte[] encode() {
                return command(name);
            }

            @Override
            public Long decodeAnswer(byte[] answer) {
                return new Decoder(answer).number();
            }
        });
    }

    @Override
    public byte[] answer(byte[] query, Rows rows) {
        String name = new Decoder(query).text();
        if (name.equals("refuse query")) {
            throw new StoreException(Refusal.NO_SUCH_KEY, "As asked");
        }
        return new Encoder().number(count(rows, name)).toBytes();
    }

    /** Returns the new count. The names "refuse", "throw" and "hold" do so after counting. */
    @Override
    public byte[] apply(long scope, byte[] command, MutableRows rows) {
        applied.incrementAndGet();
        String name = new Decoder(command).text();
        byte[] count = new Encoder().number(count(rows, name) + 1).toBytes();
        rows.put(key(name), count);
        switch (broken ? "throw" : name) {
            case "refuse" -> throw new StoreException(Refusal.PRECONDITION_FAILED, "As asked");
            case "throw" -> throw new IllegalStateException("A bug in the machine");
            case "hold" -> hold();
            default -> {
            }
        }
        return count;
    }

    private void hold() {
        holding.countDown();
        try {
            letGo.await();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    private static byte[] key(String name) {
        return new Encoder().fixed(SCOPE).tag(1).raw(name.getBytes(UTF_8)).toBytes();
    }

    /** Waits for all, and then throws the first refusal. */
    static List<byte[]> submitAll(Group group, List<byte[]> commands) {
        return group.submitEach(SCOPE, commands).stream().map(Supplier::get).toList();
    }
}
