package io.skerry.server.fabric;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;

/**
 * The first frame in each direction. The caller's has the oldest version that it speaks, and the answer's is that of
 * all that follows. A later build offers newer ones after the contact, where this one does not look.
 */
record Hello(Service.Lane lane, Contact contact) {
    private static final int VERSION = 1;

    Frame toFrame() {
        return new Frame(Header.HELLO, 0, 0,
                Message.of(new Encoder().tag(VERSION).flag(lane == Service.Lane.BULK).with(contact, Contact::write)));
    }

    static Hello read(Message message) {
        Decoder in = message.decoder().version("hello between nodes", VERSION);
        return new Hello(in.flag() ? Service.Lane.BULK : Service.Lane.QUICK, Contact.read(in));
    }
}
