package io.skerry.server.namespace;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skerry.api.file.FileLimits;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.FormatException;
import io.skerry.server.codec.Id;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Bytes that no build has written, or that a newer one may, end in a {@link FormatException} and nothing worse. */
class CodecRefusalsTest {
    private static void assertUnreadable(String cause, Consumer<Decoder> reader, Encoder bytes) {
        assertThatThrownBy(() -> reader.accept(new Decoder(bytes.toBytes()))).isInstanceOf(FormatException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void anUnknownConstantIsNamed() {
        assertUnreadable("Versioning is PAUSED", SettingCodec::readVersioning, new Encoder().text("PAUSED"));
        assertUnreadable("State is 25", BucketRow::read, new Encoder().tag(1).tag(25));
        assertUnreadable("ChecksumAlgorithm is 5", ValueCodec::readPlan, new Encoder().tag(5).flag(true));
    }

    @Test
    void aValueOutOfItsRangeIsRefused() {
        assertUnreadable("time", Decoder::time, new Encoder().number(Long.MAX_VALUE).number(0));
        assertUnreadable("groups", FileCodec::readUser, new Encoder().number(0).number(0)
                .bytes(new byte[FileLimits.GROUPS + 1]).flag(false));
    }

    @Test
    void aCountOfPairsAllocatesNothingThatItsBytesDoNotCover() {
        assertUnreadable("ends early", ValueCodec::readPairs,
                new Encoder().number(Integer.MAX_VALUE).text("").text(""));
    }

    @Test
    void aRequestHoldsOneCommandOfALiveBucket() {
        Encoder nested = new Encoder();
        for (int depth = 0; depth < 9000; depth++) {
            nested.tag(27).with(new Request(1, 2, 3), Request::write).tag(0);
        }
        assertUnreadable("within another", CommandCodec::read, nested);
        assertUnreadable("within another", CommandCodec::read, CommandCodec.write(new ShardCommand.Purge(),
                new Encoder().tag(27).with(new Request(1, 2, 3), Request::write).tag(0)));
    }

    @ParameterizedTest
    @ValueSource(chars = {'g', 'h', 'i', 'u', 'w'})
    void aSavedRowOfANewerFormatIsRefusedBeforeItIsProposed(char table) {
        SavedRow row = new SavedRow(new Encoder().tag(table).id(new Id(1, 2)).toBytes(), new byte[]{2});
        assertUnreadable("run a newer Skerry", in -> SavedRow.movedAll(in.rest(), 7),
                new Encoder().list(List.of(row), SavedRow::write));
    }
}
