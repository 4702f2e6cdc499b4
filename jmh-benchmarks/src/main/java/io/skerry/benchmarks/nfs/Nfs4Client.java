package io.skerry.benchmarks.nfs;

import io.skerry.benchmarks.driver.FileClient;
import io.skerry.benchmarks.load.Payload;
import java.io.IOException;

/** NFSv4.1 without layouts. A put is three compounds: OPEN, WRITE and CLOSE. */
public final class Nfs4Client implements FileClient<Open> {
    private final Session session;
    private final int owner;
    private final Compounds compounds;

    /** Takes the size of the largest file. */
    public Nfs4Client(Session session, int worker, int fileBytes) throws IOException {
        this.session = session;
        this.owner = worker;
        this.compounds = session.connect(fileBytes);
    }

    @Override
    public void put(Payload payload) throws IOException {
        Open.begin(compounds, session, owner, payload.name(), true);
        Open file = Open.send(compounds);
        new Nfs4File(compounds, file).writeDurably(payload);
        release(file);
    }

    @Override
    public Open open(Payload payload) throws IOException {
        Open.begin(compounds, session, owner, payload.name(), false);
        return Open.send(compounds);
    }

    @Override
    public void read(Open file, Payload payload) throws IOException {
        new Nfs4File(compounds, file).readAll(payload);
    }

    @Override
    public void release(Open file) throws IOException {
        compounds.beginAt(file.handle(), true);
        file.addClose(compounds);
        compounds.sendAt();
        compounds.result(Operation.CLOSE);
    }

    @Override
    public void close() throws IOException {
        compounds.close();
    }
}
