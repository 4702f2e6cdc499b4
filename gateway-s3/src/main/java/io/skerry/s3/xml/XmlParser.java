package io.skerry.s3.xml;

import io.skerry.s3.protocol.S3Error;
import io.skerry.s3.protocol.Text;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Parses a request's document. It must be UTF-8 and have no DTD, so it can define no entity and name no file. */
public final class XmlParser {
    private static final int DEPTH = 16;
    /** Enough for 10,000 parts with their numbers, ETags and checksums. */
    private static final int ELEMENTS = 60_000;

    private final XMLStreamReader reader;
    private int elements;

    private XmlParser(XMLStreamReader reader) {
        this.reader = reader;
    }

    public static XmlElement parse(byte[] document, String rootName) {
        String text = Text.utf8(document, document.length);
        if (text == null) {
            throw S3Error.MALFORMED_XML.because("The document is not UTF-8.");
        }
        try {
            StringReader source = new StringReader(text.startsWith("\uFEFF") ? text.substring(1) : text);
            List<XmlElement> roots = new XmlParser(factory().createXMLStreamReader(source)).read("", 0).all(rootName);
            if (roots.isEmpty()) {
                throw S3Error.MALFORMED_XML.because("The document's root must be " + rootName + ".");
            }
            return roots.getFirst();
        } catch (XMLStreamException e) {
            throw S3Error.MALFORMED_XML.because("The document is not well-formed XML: " + e.getMessage());
        }
    }

    /** A factory is not safe for several threads. */
    private static XMLInputFactory factory() {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        // The JDK counts every &amp; against these limits. Without a DTD nothing expands.
        factory.setProperty("jdk.xml.maxGeneralEntitySizeLimit", 0);
        factory.setProperty("jdk.xml.totalEntitySizeLimit", 0);
        return factory;
    }

    /** Reads up to the end of the element that has just started, or at depth 0 of the document. */
    private XmlElement read(String name, int depth) throws XMLStreamException {
        if (depth > DEPTH || elements++ > ELEMENTS) {
            throw S3Error.MALFORMED_XML.because(
                    "A document may have " + ELEMENTS + " elements, nested " + DEPTH + " deep.");
        }
        StringBuilder text = new StringBuilder();
        List<XmlElement> children = new ArrayList<>();
        while (true) {
            switch (reader.next()) {
                case XMLStreamConstants.START_ELEMENT -> children.add(read(reader.getLocalName(), depth + 1));
                case XMLStreamConstants.CHARACTERS, XMLStreamConstants.CDATA, XMLStreamConstants.SPACE ->
                    text.append(reader.getText());
                case XMLStreamConstants.END_ELEMENT, XMLStreamConstants.END_DOCUMENT -> {
                    return new XmlElement(name, text.toString(), List.copyOf(children));
                }
                case XMLStreamConstants.DTD, XMLStreamConstants.ENTITY_REFERENCE ->
                    throw S3Error.MALFORMED_XML.because("A document may have no DTD and no entities of its own.");
                default -> {
                    // Comments and processing instructions say nothing to S3.
                }
            }
        }
    }
}
