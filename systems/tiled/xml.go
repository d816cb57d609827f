package tiled

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// element is XML that knows where it came from. Structs with tags would lose
// that, the order of unlike layers, and which attributes override a template's.
type element struct {
	name       string // in lower case
	attributes []xml.Attr
	content    []byte
	children   []*element
	file       string
	line       int
}

func (e *element) place() string {
	if e.line == 0 {
		return e.file
	}
	return fmt.Sprintf("%s:%d", e.file, e.line)
}

func (e *element) attribute(name string) (value string, has bool) {
	for _, a := range e.attributes {
		if strings.EqualFold(a.Name.Local, name) {
			return a.Value, true
		}
	}
	return "", false
}

func (e *element) text(name string) string {
	value, _ := e.attribute(name)
	return value
}

// word is text for a keyword.
func (e *element) word(name string) string { return strings.ToLower(strings.TrimSpace(e.text(name))) }

// class reads what Tiled 1.9 calls class, and other versions type.
func (e *element) class() string {
	if class := e.text("class"); class != "" {
		return strings.TrimSpace(class)
	}
	return strings.TrimSpace(e.text("type"))
}

func (e *element) all(name string) iter.Seq[*element] {
	return func(yield func(*element) bool) {
		for _, child := range e.children {
			if child.name == name && !yield(child) {
				return
			}
		}
	}
}

func (e *element) first(name string) *element {
	for child := range e.all(name) {
		return child
	}
	return nil
}

// parse returns a file's root element, which is empty after an error.
func (r *reader) parse(name string, data []byte) *element {
	top := &element{file: name}
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // damage shows below, with its line
	if bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		r.failf(top, "it is JSON; in Tiled, save it as XML (.tmx, .tsx or .tx)")
	}
	d := xml.NewDecoder(bytes.NewReader(text))
	d.CharsetReader = func(label string, in io.Reader) (io.Reader, error) {
		if !bytes.Equal(text, data) { // a byte order mark outranks the declaration
			return in, nil
		}
		return charset.NewReaderLabel(label, in)
	}
	for open := []*element{top}; r.err == nil; {
		line, _ := d.InputPos()
		token, err := d.Token()
		if errors.Is(err, io.EOF) && len(top.children) == 1 {
			return top.children[0]
		} else if errors.Is(err, io.EOF) {
			r.failf(top, "it is not one XML document; save it from Tiled as .tmx, .tsx or .tx")
		} else if err != nil {
			r.failf(top, "%w; mend it, or save it again from Tiled", err)
		}
		switch inside := open[len(open)-1]; token := token.(type) {
		case xml.StartElement:
			e := &element{name: strings.ToLower(token.Name.Local), attributes: token.Attr, file: name, line: line}
			inside.children, open = append(inside.children, e), append(open, e)
			if r.elementCount++; r.elementCount > maxElements {
				r.pastLimit(e, maxElements, "XML elements")
			} else if len(open) > maxDepth+1 {
				r.pastLimit(e, maxDepth, "XML elements inside each other")
			}
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			inside.content = append(inside.content, token...)
		}
	}
	return top
}
