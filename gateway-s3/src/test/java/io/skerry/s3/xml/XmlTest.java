package io.skerry.s3.xml;

import static io.skerry.s3.auth.AwsExamples.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.s3.protocol.S3Error;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class XmlTest {
    private static XmlElement parse(String document) {
        return XmlParser.parse(document.getBytes(UTF_8), "Root");
    }

    private static String roundTrip(String text) {
        return XmlParser.parse(XmlWriter.document("Root").element("Key", text).finish(), "Root").required("Key");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " a ", "<a>&amp;\"']]>", "a\r\nb\tc\r", "\u0085\u2028é\uD83D\uDE00"})
    void textSurvivesTheRoundTrip(String text) {
        assertThat(roundTrip(text)).isEqualTo(text);
    }

    @ParameterizedTest
    @ValueSource(chars = {0, 1, 0x1F, 0xFFFE, 0xFFFF})
    void staysWellFormedWithCharactersThatXmlLacks(char lacking) {
        assertThat(roundTrip("a" + lacking)).isEqualTo("a\uFFFD");
    }

    @Test
    void exactTextKeepsThemAsReferences() {
        assertThat(XmlWriter.document("Root").exactElement("Key", "a\u0001<\u001F\uFFFF").finish()).asString(UTF_8)
                .contains("<Key>a&#x1;&lt;&#x1f;&#xffff;</Key>");
    }

    @Test
    void readsAnyNumberOfBuiltInEntities() {
        assertThat(roundTrip("&".repeat(300_000))).hasSize(300_000);
    }

    @Test
    void readsDocumentsAsPeopleSaveThem() {
        assertThat(
                parse("\uFEFF<?xml version='1.0'?>\r\n<!-- c --><s:Root xmlns:s='x'>\r\n <s:Key>a<![CDATA[<]]></s:Key>"
                        + "</s:Root>\r\n").required("Key"))
                .isEqualTo("a<");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "<Root>", "<Other/>", "<Root/><Root/>", "<Root/>x", "<Root>&x;</Root>",
            "<!DOCTYPE Root><Root/>", "<!DOCTYPE Root [<!ENTITY x 'y'>]><Root>&x;</Root>"})
    void refusesMalformedDocumentsAndDtds(String document) {
        assertRefused(S3Error.MALFORMED_XML, () -> parse(document));
    }

    @Test
    void refusesDocumentsPastItsLimits() {
        assertRefused(S3Error.MALFORMED_XML, () -> parse("<Root>".repeat(17) + "</Root>".repeat(17)));
        assertRefused(S3Error.MALFORMED_XML, () -> parse("<Root>" + "<a/>".repeat(60_001) + "</Root>"));
        assertRefused(S3Error.MALFORMED_XML, () -> XmlParser.parse(new byte[]{'<', (byte) 0xFF}, "Root"));
        assertRefused(S3Error.MALFORMED_XML, () -> parse("<Root><Key>a</Key><Key>b</Key></Root>").required("Key"));
    }
}
