package io.skerry.server.raft;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import java.util.List;

/**
 * What Skerry puts in one log entry: commands of one session.
 *
 * @param committed an index that was committed before this entry was made, which tells a torn tail from damage
 * @param lowestUnanswered the session will never again ask for the outcome of a command below this
 */
record Entry(long committed, Session session, long lowestUnanswered, List<Command> commands) {
    static final int MAX_COMMANDS = 1024;

    /** The most that the commands of an entry hold together. */
    static final int MAX_BYTES = 2 * Group.MAX_COMMAND_BYTES;

    private static final int VERSION = 1;
    private static final int MAX_HEADER_BYTES = 52;
    private static final int MAX_COMMAND_HEADER_BYTES = 24;

    @SuppressWarnings("ArrayRecordComponent") // never compared, and not worth a copy
    record Command(long sequence, long scope, byte[] bytes) {}

    byte[] encode() {
        int size = MAX_HEADER_BYTES;
        for (Command command : commands) {
            size += MAX_COMMAND_HEADER_BYTES + command.bytes().length;
        }
        return new Encoder(size).tag(VERSION).number(committed).id(session.node()).number(session.boot())
                .number(lowestUnanswered)
                .list(commands, (command, out) -> out.number(command.sequence()).number(command.scope())
                        .bytes(command.bytes()))
                .toBytes();
    }

    static Entry decode(byte[] bytes) {
        Decoder in = new Decoder(bytes).version("log entry", VERSION);
        return new Entry(in.number(), new Session(in.id(), in.number()), in.number(),
                in.list(command -> new Command(command.number(), command.number(), command.bytes())));
    }
}
