package io.skerry.server.namespace;

import io.skerry.api.file.Directories.Removal;
import io.skerry.api.file.Inodes.Presence;
import io.skerry.api.file.Renamed;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.namespace.FileCommand.Create;
import io.skerry.server.namespace.FileCommand.Link;
import io.skerry.server.namespace.FileCommand.RaiseFence;
import io.skerry.server.namespace.FileCommand.Relocate;
import io.skerry.server.namespace.FileCommand.Remove;
import io.skerry.server.namespace.FileCommand.Rename;
import io.skerry.server.namespace.FileCommand.Replace;
import io.skerry.server.namespace.FileCommand.SetAttributes;
import io.skerry.server.namespace.FileCommand.SetClaim;
import io.skerry.server.namespace.FileCommand.SetXattr;
import io.skerry.server.namespace.FileCommand.Write;

/** Applies file commands, and knows their form in the log. A tag's meaning never changes. */
final class FileCommands {
    private FileCommands() {}

    static byte[] apply(FileCommand<?> command, Edit edit) {
        if (edit.bucket.versioning != null && changesFiles(command)) {
            throw Allowance.readOnly();
        }
        Encoder out = new Encoder(256);
        return (switch (command) {
            case Create create -> out.with(new Naming(edit).create(create), FileCodec::writeLinked);
            case Link link -> out.with(new Naming(edit).link(link), FileCodec::writeLinked);
            case Remove remove -> out.with(new Naming(edit).remove(remove), FileCodec::writeChange);
            case Rename rename -> {
                Renamed renamed = new Naming(edit).rename(rename);
                yield out.with(renamed.from(), FileCodec::writeChange).with(renamed.to(), FileCodec::writeChange);
            }
            case SetXattr set -> out.with(new Settings(edit).setXattr(set), FileCodec::writeChange);
            case RaiseFence(long inode, long fence) -> out.with(new Settings(edit).raiseFence(inode, fence),
                    FileCodec::writeInfo);
            case SetClaim set -> {
                SetClaim.Result result = Claims.set(edit, set);
                yield out.optional(result.blocker(), Claim::write).flag(result.ownerHoldsAny());
            }
            case Relocate move -> out.number(Fragments.relocate(edit, move));
            case SetAttributes set -> out.with(new Settings(edit).set(set), Progress::write);
            case Write write -> out.with(rewriting(edit, write.inode()).write(write), Progress::write);
            case Replace replace -> out.with(rewriting(edit, replace.inode()).replace(replace), Progress::write);
        }).toBytes();
    }

    static Encoder write(FileCommand<?> command, Encoder out) {
        return switch (command) {
            case Create(var user, var directory, var name, var type, var attributes, var device, var token, var body) ->
                out.tag(32).with(user, FileCodec::writeUser).number(directory).text(name)
                        .with(type, FileCodec::writeType).with(attributes, FileCodec::writeAttributes).number(device)
                        .optional(token, FileCodec::writeLong).with(body, Draft::write);
            case Link(var user, var inode, var directory, var name) -> out.tag(33).with(user, FileCodec::writeUser)
                    .number(inode).number(directory).text(name);
            case Remove(var user, var directory, var name, var expected) -> out.tag(34)
                    .with(user, FileCodec::writeUser).number(directory).text(name).named(expected);
            case Rename(var user, var from, var fromName, var to, var toName, var replace) -> out.tag(35)
                    .with(user, FileCodec::writeUser).number(from).text(fromName).number(to).text(toName)
                    .flag(replace);
            case SetXattr(var user, var inode, var name, var value, var expected) -> out.tag(36)
                    .with(user, FileCodec::writeUser).number(inode).text(name)
                    .optional(value, (bytes, to) -> to.bytes(bytes)).named(expected);
            case RaiseFence(var inode, var fence) -> out.tag(37).number(inode).number(fence);
            case SetClaim(var inode, var claim, var releases, var inherited, var dead) -> out.tag(38).number(inode)
                    .with(claim, Claim::write).flag(releases).list(inherited, FileCodec::writeLong)
                    .list(dead, FileCodec::writeLong);
            case SetAttributes(var user, var inode, var attributes, var ifChanged, var writer) -> out.tag(39)
                    .with(user, FileCodec::writeUser).number(inode).with(attributes, FileCodec::writeAttributes)
                    .optional(ifChanged, FileCodec::writeLong).fixed(writer);
            case Write(var inode, var stamp, var keepsSize, var patches) -> out.tag(40).number(inode)
                    .with(stamp, Stamp::write).flag(keepsSize).list(patches, Patch::write);
            case Replace(var inode, var version, var draft, var stamp) -> out.tag(41).number(inode).number(version)
                    .with(draft, Draft::write).optional(stamp, Stamp::write);
            case Relocate(var inode, var fragments, var chunk) -> out.tag(42).number(inode)
                    .list(fragments, Fragments.Fragment::write).with(chunk, Reference::write);
        };
    }

    static FileCommand<?> read(int tag, Decoder in) {
        return switch (tag) {
            case 32 -> new Create(FileCodec.readUser(in), in.number(), in.text(), FileCodec.readType(in),
                    FileCodec.readAttributes(in), in.number(), in.optional(Decoder::fixed), Draft.read(in));
            case 33 -> new Link(FileCodec.readUser(in), in.number(), in.number(), in.text());
            case 34 -> new Remove(FileCodec.readUser(in), in.number(), in.text(), in.named(Removal.class));
            case 35 -> new Rename(FileCodec.readUser(in), in.number(), in.text(), in.number(), in.text(), in.flag());
            case 36 -> new SetXattr(FileCodec.readUser(in), in.number(), in.text(), in.optional(Decoder::bytes),
                    in.named(Presence.class));
            case 37 -> new RaiseFence(in.number(), in.number());
            case 38 -> new SetClaim(in.number(), Claim.read(in), in.flag(), in.list(Decoder::fixed),
                    in.list(Decoder::fixed));
            case 39 -> new SetAttributes(FileCodec.readUser(in), in.number(), FileCodec.readAttributes(in),
                    in.optional(Decoder::fixed), in.fixed());
            case 40 -> new Write(in.number(), Stamp.read(in), in.flag(), in.list(Patch::read));
            case 41 -> new Replace(in.number(), in.number(), Draft.read(in), in.optional(Stamp::read));
            case 42 -> new Relocate(in.number(), in.list(Fragments.Fragment::read), Reference.read(in));
            default -> throw CommandCodec.unknown(tag);
        };
    }

    private static Rewriting rewriting(Edit edit, long inode) {
        Inode.File file = edit.view.regular(inode);
        Allowance.of(edit.bucket, file).checkWritable();
        return new Rewriting(edit, inode, file);
    }

    private static boolean changesFiles(FileCommand<?> command) {
        return !(command instanceof RaiseFence || command instanceof SetClaim || command instanceof Relocate);
    }
}
