package tiled

import (
	"fmt"
	"iter"
	"strings"
)

// element is a part of a file, in the shape that TMX gives it, and knows where
// it came from. Structs with tags would lose that, the order of unlike layers,
// and which attributes override a template's.
type element struct {
	name       string // in lower case
	attributes []attribute
	content    string
	children   []*element
	file       string
	line       int
	own        *propertySet // nil until it is first needed
}

type attribute struct {
	name, value string
	in          *element // which may be a template's object
	line        int
}

func (e *element) set(name, value string, line int) {
	e.attributes = append(e.attributes, attribute{name, value, e, line})
}

// add appends a new child.
func (e *element) add(name string, line int) *element {
	child := &element{name: name, file: e.file, line: line}
	e.children = append(e.children, child)
	return child
}

// at returns the place of an attribute, for a message.
func (e *element) at(name string) *element {
	for _, a := range e.attributes {
		if strings.EqualFold(a.name, name) {
			return &element{file: a.in.file, line: a.line}
		}
	}
	return e
}

func (e *element) place() string {
	if e.line == 0 {
		return e.file
	}
	return fmt.Sprintf("%s:%d", e.file, e.line)
}

func (e *element) attribute(name string) (value string, has bool) {
	for _, a := range e.attributes {
		if strings.EqualFold(a.name, name) {
			return a.value, true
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
