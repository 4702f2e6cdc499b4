package io.skerry.system.nfs.v4;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.nfs.common.NfsStatus;
import io.skerry.nfs.v4.state.SessionId;
import io.skerry.nfs.v4.state.Stateid;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;

/** A version 4.2 client that uses slot 0 of one session. */
public final class Mount implements AutoCloseable {
    @SuppressWarnings("ArrayRecordComponent")
    public record Opened(byte[] handle, Stateid id) {}

    private final String name;
    private final String implementation;
    private long incarnation = 1;
    private Wire wire;
    private Op.Exchanged record;
    private SessionId session;
    private int sequence;
    private int uid;

    /** It has nothing to reclaim. */
    public Mount(String name, Wire wire) {
        this(name, "", wire);
    }

    Mount(String name, String implementation, Wire wire) {
        this.name = name;
        this.implementation = implementation;
        this.wire = wire;
        introduce();
        completeReclaim();
    }

    Wire wire() {
        return wire;
    }

    public Op.Exchanged record() {
        return record;
    }

    public SessionId session() {
        return session;
    }

    void become(int user) {
        uid = user;
    }

    /** Starts to recover as Linux does when another server answers at the address: its old session is refused. */
    void moveTo(InetSocketAddress server) {
        wire.close();
        wire = new Wire(server);
        assertThat(send().status()).isEqualTo(NfsStatus.BADSESSION);
        introduce();
    }

    /** Goes on with its session over another connection. */
    public void reconnect(Wire next) {
        wire.close();
        wire = next;
    }

    public void reboot() {
        incarnation++;
        introduce();
        completeReclaim();
    }

    void completeReclaim() {
        assertThat(send(Op.reclaimComplete()).status()).isEqualTo(NfsStatus.OK);
    }

    /** Result 0 is that of the SEQUENCE. */
    public Answer send(Op<?>... operations) {
        List<Op<?>> all = new ArrayList<>(List.of(operations));
        all.addFirst(Op.sequence(session, 0, sequence + 1, false));
        Answer answer = wire.send(2, uid, all);
        sequence += answer.results().isEmpty() ? 0 : 1;
        return answer;
    }

    public <T> T run(byte[] handle, Op<T> operation) {
        return send(Op.put(handle), operation).result(2);
    }

    public NfsStatus attempt(byte[] handle, Op<?> operation) {
        return send(Op.put(handle), operation).status();
    }

    public byte[] rootOf(String bucket) {
        return send(Op.putRoot(), Op.lookup(bucket), Op.getHandle()).result(3);
    }

    public Opened open(byte[] directory, String file) {
        return open(directory, Op.open(file, Op.BOTH, 0, 0666));
    }

    public Opened open(byte[] directory, Op<Stateid> open) {
        Answer answer = send(Op.put(directory), open, Op.getHandle());
        return new Opened(answer.result(3), answer.result(2));
    }

    String read(Opened file) {
        return run(file.handle(), Op.read(file.id(), 0, 1000));
    }

    NfsStatus tryLock(Opened file, long offset, long length) {
        return attempt(file.handle(), Op.lock(file.id(), offset, length, false));
    }

    @Override
    public void close() {
        wire.close();
    }

    private void introduce() {
        record = wire.send(2, 0, List.of(Op.exchangeId(name, incarnation, implementation))).result(0);
        session = wire.send(2, 0, List.of(Op.createSession(record.client(), record.sequence()))).result(0);
        sequence = 0;
    }
}
