package tiled

import (
	"bytes"
	"encoding/json"
	"errors"
	"strconv"
	"strings"
	"unicode/utf8"
)

// node is a JSON value, with its line and its members in the order of the file.
type node struct {
	key     string // its name in the object that holds it
	text    string
	members []node // without those that are null
	line    int32
	kind    nodeKind
}

type nodeKind uint8

const (
	jsonNull    nodeKind = iota
	jsonLiteral          // a number, true or false
	jsonString
	jsonNumbers // an array of numbers, kept as text since it may be a layer's millions of tiles
	jsonArray
	jsonObject
)

// get returns a member, which is null if there is none.
func (n node) get(key string) node {
	for _, m := range n.members {
		if strings.EqualFold(m.key, key) {
			return m
		}
	}
	return node{line: n.line}
}

// parseJSON returns the value in text, or null after an error.
func (r *reader) parseJSON(top *element, text []byte) node {
	at := func(offset int) *element {
		return &element{file: top.file, line: 1 + bytes.Count(text[:offset], []byte("\n"))}
	}
	if r.measureJSON(text, at); r.err != nil {
		return node{}
	}
	if !utf8.Valid(text) { // the decoder would replace such letters in silence
		offset := 0
		for c, size := utf8.DecodeRune(text); c != utf8.RuneError || size > 1; c, size = utf8.DecodeRune(text[offset:]) {
			offset += size
		}
		r.failf(at(offset), "the text is not UTF-8; save it in that encoding")
		return node{}
	}
	if !json.Valid(text) { // a Decoder's errors do not give their place in the file
		err := json.Unmarshal(text, new(json.RawMessage))
		if syntax, is := errors.AsType[*json.SyntaxError](err); is {
			top = at(max(int(syntax.Offset)-1, 0))
		}
		r.failf(top, "%w; mend the JSON, or save it again from Tiled", err)
		return node{}
	}
	d := jsonDecoder{Decoder: json.NewDecoder(bytes.NewReader(text)), text: text, line: 1}
	d.UseNumber()
	root := d.value()
	if d.err != nil {
		r.failf(at(d.offset), "%w", d.err)
	}
	return root
}

// measureJSON checks the limits before any memory is spent on the values.
func (r *reader) measureJSON(text []byte, at func(offset int) *element) {
	for i, depth := 0, 0; i < len(text) && r.err == nil; i++ {
		switch text[i] {
		case '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case ']', '}':
			depth--
		case '[', '{':
			if length := numbersAt(text[i:]); length > 0 {
				i += length - 1
				continue
			}
			if depth++; depth > maxJSONDepth {
				r.pastLimit(at(i), maxJSONDepth, "JSON values inside each other")
			}
			fallthrough
		case ',':
			if r.elementCount++; r.elementCount > maxElements {
				r.pastLimit(at(i), maxElements, "XML elements and JSON values")
			}
		}
	}
}

// numbersAt returns the length of the array of numbers that text begins with, or 0.
func numbersAt(text []byte) int {
	if !bytes.HasPrefix(text, []byte("[")) {
		return 0
	}
	end := 1 + bytes.IndexAny(text[1:], `[]{"`)
	if text[end] != ']' || len(bytes.TrimSpace(text[1:end])) == 0 {
		return 0
	}
	return end + 1
}

// jsonDecoder makes nodes of text that is known to be valid.
type jsonDecoder struct {
	*json.Decoder
	text    []byte
	offset  int // how far the lines have been counted
	line    int32
	pending []node // the members of the values that are open
	err     error
}

func (d *jsonDecoder) token() (token json.Token) {
	if d.err == nil {
		token, d.err = d.Token()
	}
	return token
}

func (d *jsonDecoder) value() node {
	rest := bytes.TrimLeft(d.text[d.InputOffset():], ",: \t\r\n")
	start := len(d.text) - len(rest)
	d.line += int32(bytes.Count(d.text[d.offset:start], []byte("\n")))
	d.offset = start
	n := node{line: d.line}
	if length := numbersAt(rest); length > 0 {
		n.kind, n.text, d.err = jsonNumbers, string(rest[:length]), d.Decode(new(json.RawMessage))
		return n
	}
	switch token := d.token().(type) {
	case string:
		n.kind, n.text = jsonString, token
	case json.Number:
		n.kind, n.text = jsonLiteral, string(token)
	case bool:
		n.kind, n.text = jsonLiteral, strconv.FormatBool(token)
	case json.Delim:
		if n.kind, n.text = jsonArray, "[…]"; token == '{' {
			n.kind, n.text = jsonObject, "{…}"
		}
		first := len(d.pending)
		for d.err == nil && d.More() {
			var key string
			if n.kind == jsonObject {
				key, _ = d.token().(string)
			}
			if member := d.value(); member.kind != jsonNull {
				member.key = key
				d.pending = append(d.pending, member)
			}
		}
		d.token()
		n.members, d.pending = append(n.members, d.pending[first:]...), d.pending[:first]
	}
	return n
}
