package tiled

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"golang.org/x/net/html/charset"
)

// parseXML makes the document in text the child of top. If a byte order mark has
// said what its encoding is, that outranks the declaration.
func (r *reader) parseXML(top *element, text []byte, marked bool) {
	// These counts are never too low, and come before any memory is spent on the elements.
	if r.elementCount += bytes.Count(text, []byte("<")) - bytes.Count(text, []byte("</")); r.elementCount > maxElements {
		r.pastLimit(top, maxElements, "XML elements and JSON values")
	} else if r.attributeCount += bytes.Count(text, []byte("=")); r.attributeCount > maxAttributes {
		r.pastLimit(top, maxAttributes, "XML attributes")
	}
	d := xml.NewDecoder(bytes.NewReader(text))
	d.CharsetReader = func(label string, in io.Reader) (io.Reader, error) {
		if marked {
			return in, nil
		}
		return charset.NewReaderLabel(label, in)
	}
	type unclosed struct {
		*element
		start int // of its text in pending
	}
	var pending []byte
	for open := []unclosed{{top, 0}}; r.err == nil; {
		line, _ := d.InputPos()
		token, err := d.Token()
		if errors.Is(err, io.EOF) && len(top.children) == 1 {
			return
		} else if errors.Is(err, io.EOF) {
			r.failf(top, "it is not one XML document or JSON object, and begins %.20q; save it from Tiled as TMX or JSON", bytes.TrimSpace(text))
		} else if err != nil {
			r.failf(top, "%w; mend it, or save it again from Tiled", err)
		}
		switch inside := open[len(open)-1]; token := token.(type) {
		case xml.StartElement:
			e := inside.add(strings.ToLower(token.Name.Local), line)
			e.attributes = make([]attribute, 0, len(token.Attr))
			for _, a := range token.Attr {
				e.set(a.Name.Local, a.Value, line)
			}
			if open = append(open, unclosed{e, len(pending)}); len(open) > maxDepth+1 {
				r.pastLimit(e, maxDepth, "XML elements inside each other")
			}
		case xml.EndElement:
			inside.content = string(pending[inside.start:])
			open, pending = open[:len(open)-1], pending[:inside.start]
		case xml.CharData:
			pending = append(pending, token...)
		}
	}
}
