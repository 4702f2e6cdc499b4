package io.skerry.server.fabric;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.codec.FormatException;
import io.skerry.server.codec.Id;
import java.net.ProtocolException;
import org.jspecify.annotations.Nullable;

/** The answering end of one connection. */
final class Inbound extends Connection {
    private final Reception reception;
    private final Handlers handlers;
    private final Intake intake;
    private final String host;
    private final Mailbox<Answer> answers;
    private @Nullable Id peer;
    private @Nullable Caller caller;
    /** The request that is being read. */
    private @Nullable Request arriving;
    private int running;
    private int ageTicks;
    private int stalledTicks;

    private record Caller(Id node, Service.Lane lane, Quota bulkRequests, Quota replies) {}

    private record Answer(Request request, Frame frame) {}

    Inbound(Network network, Telemetry telemetry, Reception reception, Handlers handlers, Intake intake, String host) {
        super(network, telemetry);
        this.reception = reception;
        this.handlers = handlers;
        this.intake = intake;
        this.host = host;
        answers = new Mailbox<>(network, this::finish, () -> {
            flush();
            intake.roomFreed();
        }, answer -> answer.frame().release());
    }

    boolean isFrom(Id node) {
        return node.equals(peer);
    }

    @Override
    void authenticated(Id node) {
        peer = node;
    }

    @Override
    public FrameReader.Admission admit(Header header) throws ProtocolException {
        if (hasEnded()) {
            return FrameReader.Admission.SKIP;
        }
        if (header.kind() != (caller == null ? Header.HELLO : Header.REQUEST)) {
            throw new ProtocolException("it sent an unexpected frame of kind " + header.kind());
        }
        return caller == null ? FrameReader.Admission.READ : admitRequest(caller, header);
    }

    /** The bulk lane waits for room. The quick lane refuses instead, as a vote may be next in line. */
    private FrameReader.Admission admitRequest(Caller from, Header header) {
        boolean bulk = from.lane() == Service.Lane.BULK;
        Quota quota = bulk ? from.bulkRequests() : intake.quick(header.service());
        if (!from.replies().hasRoom() || (bulk && !quota.hasRoom())) {
            intake.resumeLater(this);
            return FrameReader.Admission.WAIT;
        }
        intake.leaveLine(this);
        running++;
        int costBytes = Intake.costBytes(from.lane(), header);
        if (quota.take(costBytes, 0)) {
            arriving = new Request(header.call(), quota, costBytes, from.replies());
            return FrameReader.Admission.READ;
        }
        new Request(header.call(), quota, 0, from.replies())
                .refuse(new StoreException(Refusal.BUSY, "Another node is running too many calls of this kind"));
        return FrameReader.Admission.SKIP;
    }

    @Override
    public void receive(Header header, Message message) throws ProtocolException {
        Request request = arriving;
        arriving = null;
        if (caller == null) {
            greet(message);
        } else if (request != null) {
            handlers.serve(header.service(), caller.node(), message, caller.replies(), request);
        }
    }

    private void greet(Message message) throws ProtocolException {
        Hello hello;
        try {
            hello = Hello.read(message);
        } catch (FormatException e) {
            send(Frame.refusal(0, new StoreException(Refusal.INVALID_REQUEST, String.valueOf(e.getMessage()))));
            flush();
            throw e;
        }
        Contact contact = hello.contact();
        if (!isFrom(contact.node())) {
            throw new ProtocolException("its hello and its certificate name different nodes");
        }
        caller = new Caller(contact.node(), hello.lane(), intake.newBulkShare(), intake.newReplyShare(hello.lane()));
        send(new Hello(hello.lane(), reception.greeted(this, contact)).toFrame());
        flush();
    }

    private void finish(Answer answer) {
        running--;
        answer.request().release();
        send(answer.frame());
    }

    @Override
    void flushed() {
        intake.roomFreed();
    }

    /** Beats tell the caller that its requests are slow and not lost, even while none of them is being read. */
    @Override
    void tick(boolean read, boolean wrote) {
        if (caller == null) {
            if (++ageTicks >= GREETING_TICKS) {
                end("it sent no hello");
            }
            return;
        }
        boolean stalled = (hasUnsent() && !wrote) || (withinMessage() && !read);
        stalledTicks = stalled ? stalledTicks + 1 : 0;
        if (stalledTicks >= SILENT_TICKS) {
            end("it has stalled"); // and holds room that others need
        } else if ((running > 0 || read || paused()) && !wrote && !hasUnsent()) {
            send(new Frame(Header.BEAT, 0, 0, Message.EMPTY));
            flush();
        }
    }

    @Override
    void ended(String reason) {
        if (arriving != null) {
            arriving.release();
            arriving = null;
        }
        reception.ended(this);
        intake.leaveLine(this);
        network.run(intake::roomFreed);
    }

    @Override
    String describe() {
        return "a caller at " + host;
    }

    private final class Request implements Handlers.Outcome {
        private final long call;
        private final Quota quota;
        private final int costBytes;
        private final Quota replies;

        Request(long call, Quota quota, int costBytes, Quota replies) {
            this.call = call;
            this.quota = quota;
            this.costBytes = costBytes;
            this.replies = replies;
        }

        @Override
        public void reply(Message reply) {
            answer(new Frame(Header.REPLY, 0, call, reply));
        }

        @Override
        public void refuse(StoreException refusal) {
            answer(Frame.refusal(call, refusal));
        }

        void release() {
            quota.release(costBytes);
        }

        private void answer(Frame frame) {
            replies.add(frame.costBytes());
            frame.owe(replies);
            answers.post(new Answer(this, frame));
        }
    }
}
